import "@glideapps/glide-data-grid/dist/index.css";
import { DataEditor } from "@glideapps/glide-data-grid";
import { createRoot } from "react-dom/client";
import { box, table } from "../data";

const { columns, records, held } = table(60, 8);
const cell = ([column, row]) => {
  const data = records[row][columns[column].field];
  return { kind: "text", data, displayData: data };
};
const defined = columns.map(({ title }) => ({ title, width: 150 }));
createRoot(box).render(
  <DataEditor columns={defined} rows={records.length} getCellContent={cell} width={760} height={420} />,
);
window.held = () => held(records);
