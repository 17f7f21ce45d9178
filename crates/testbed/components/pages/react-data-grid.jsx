import "react-data-grid/lib/styles.css";
import { DataGrid } from "react-data-grid";
import { createRoot } from "react-dom/client";
import { box, table } from "../data";

const { columns, records, held } = table(150, 12);
const defined = columns.map(({ field, title }, at) => ({
  key: field,
  name: title,
  width: 150,
  frozen: at === 0,
}));
createRoot(box).render(<DataGrid columns={defined} rows={records} />);
window.held = () => held(records);
