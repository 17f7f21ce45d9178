import { createRoot } from "react-dom/client";
import { Grid } from "react-window";
import { box, table } from "../data";

const { records, held } = table(150, 12);
const { rows } = held(records);
const Cell = ({ ariaAttributes, rowIndex, columnIndex, style }) => (
  <div {...ariaAttributes} style={style}>
    {rows[rowIndex][columnIndex]}
  </div>
);
const shape = { columnCount: rows[0].length, columnWidth: 150, rowCount: rows.length, rowHeight: 30 };
createRoot(box).render(<Grid cellComponent={Cell} cellProps={{}} {...shape} />);
window.held = () => ({ rows });
