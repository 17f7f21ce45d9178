import "@vaadin/grid";
import { box, table } from "../data";

const { columns, records, held } = table(150, 8);
const defined = columns.map(
  ({ field, title }) =>
    `<vaadin-grid-column path="${field}" header="${title}" width="150px"></vaadin-grid-column>`,
);
box.innerHTML = `<vaadin-grid>${defined.join("")}</vaadin-grid>`;
box.firstChild.items = records;
window.held = () => held(box.firstChild.items);
