import { DataGrid } from "@mui/x-data-grid";
import { createRoot } from "react-dom/client";
import { box, table } from "../data";

const { columns, records, held } = table(location.search === "?paged" ? 250 : 100, 12);
const defined = columns.map(({ field, title }) => ({ field, headerName: title, width: 150 }));
createRoot(box).render(<DataGrid columns={defined} rows={records} />);
window.held = () => held(records);
