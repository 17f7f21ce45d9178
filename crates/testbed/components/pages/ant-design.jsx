import Table from "antd/es/table";
import { createRoot } from "react-dom/client";
import { box, table } from "../data";

const { columns, records, held } = table(150, 12);
const defined = columns.map(({ field, title }, at) => ({
  dataIndex: field,
  title,
  width: 300,
  fixed: at === 0,
}));
const layout = location.search === "?paged" ? {} : { virtual: true, pagination: false };
createRoot(box).render(
  <Table columns={defined} dataSource={records} rowKey="id" scroll={{ x: 3600, y: 360 }} {...layout} />,
);
window.held = () => held(records);
