import { createRoot } from "react-dom/client";
import { TableVirtuoso } from "react-virtuoso";
import { box, table } from "../data";

const { columns, records, held } = table(200, 5);
const header = () => (
  <tr style={{ background: "white" }}>
    {columns.map(({ title }) => (
      <th key={title}>{title}</th>
    ))}
  </tr>
);
const row = (_, record) => columns.map(({ field }) => <td key={field}>{record[field]}</td>);
createRoot(box).render(<TableVirtuoso data={records} fixedHeaderContent={header} itemContent={row} />);
window.held = () => held(records);
