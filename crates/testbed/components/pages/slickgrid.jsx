import "slickgrid/dist/styles/css/slick.grid.css";
import "slickgrid/dist/styles/css/slick-alpine-theme.css";
import { SlickGrid } from "slickgrid";
import { box, table } from "../data";

const { columns, records, held } = table(150, 12);
const defined = columns.map(({ field, title }) => ({ id: field, field, name: title, width: 200 }));
const grid = new SlickGrid(box, records, defined, { enableColumnReorder: false, frozenColumn: 0 });
window.held = () => held(grid.getData());
