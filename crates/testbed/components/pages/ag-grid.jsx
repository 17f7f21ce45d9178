import { AllCommunityModule, createGrid } from "ag-grid-community";
import { box, table } from "../data";

const { columns, records, held } = table(150, 12);
const columnDefs = columns.map(({ field, title }, at) => ({
  field,
  headerName: title,
  pinned: at === 0 ? "left" : at === columns.length - 1 ? "right" : null,
  width: 150,
}));
const pagination = location.search === "?paged";
const grid = createGrid(box, { columnDefs, rowData: records, pagination }, { modules: [AllCommunityModule] });
window.held = () => held(records.map((_, at) => grid.getRowNode(String(at)).data));
