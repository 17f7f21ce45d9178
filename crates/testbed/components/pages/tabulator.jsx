import "tabulator-tables/dist/css/tabulator.css";
import { TabulatorFull } from "tabulator-tables";
import { box, table } from "../data";

const { columns, records, held } = table(150, 12);
const grid = new TabulatorFull(box, {
  data: records,
  height: 420,
  renderHorizontal: "virtual",
  columns: columns.map((column) => ({ ...column, width: 200 })),
});
window.held = () => held(grid.getData());
