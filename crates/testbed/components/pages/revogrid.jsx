import { defineCustomElement } from "@revolist/revogrid/standalone/revo-grid.js";
import { box, table } from "../data";

defineCustomElement();
const { columns, records, held } = table(150, 12);
const grid = box.appendChild(document.createElement("revo-grid"));
grid.columns = columns.map(({ field, title }) => ({ prop: field, name: title, size: 150 }));
grid.source = records;
window.held = () => held(grid.source);
