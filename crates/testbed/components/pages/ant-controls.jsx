import { DatePicker, Input, InputNumber, Select, Slider, Tree } from "antd";
import { controlled, fills, GOODS, offer, PORTS, picks, same, selects } from "../uses";

const select = (names, more) => (value, set) => (
  <Select
    aria-label="Choice"
    style={{ width: 400 }}
    value={value}
    onChange={set}
    options={names.map((name) => ({ value: name }))}
    {...more}
  />
);
const date = (more) =>
  controlled(
    null,
    (value, set) => <DatePicker aria-label="Due" value={value} onChange={set} {...more} />,
    (day) => day?.format("YYYY-MM-DD"),
  );
const branches = GOODS.map((title) => ({
  title,
  key: title,
  children: [{ title: "Spare", key: `${title}-spare` }],
}));

offer({
  virtual: { ...selects("combobox", same("Port 120", "Port 7")), show: controlled("Port 1", select(PORTS)) },
  several: {
    ...selects("combobox", same(["Oars", "Tar"], ["Lamps"])),
    show: controlled(["Rope", "Tar"], select(GOODS, { mode: "multiple" }), (goods) => goods.toSorted()),
  },
  slider: {
    ...fills("slider", [
      ["640", 640],
      ["3", 3],
    ]),
    show: controlled(10, (value, set) => (
      <Slider max={1000} ariaLabelForHandle="Depth" value={value} onChange={set} />
    )),
  },
  code: {
    ...fills("textbox", same("481516", "234200")),
    show: controlled("", (value, set) => (
      <Input.OTP autoComplete="one-time-code" value={value} onChange={set} />
    )),
  },
  number: {
    ...fills("spinbutton", [
      ["12.5", 12.5],
      ["7", 7],
    ]),
    refuses: "150",
    show: controlled(1, (value, set) => (
      <InputNumber aria-label="Crates" max={99} value={value} onChange={set} />
    )),
  },
  date: { ...fills("Due", same("2030-03-04", "2028-11-30")), show: date({ format: "DD/MM/YYYY" }) },
  picker: { ...fills("Due", same("2030-03-04", "2025-01-31")), show: date({ inputReadOnly: true }) },
  tree: {
    ...picks("click", "expand", same("Tar", "Flags")),
    show: controlled(
      [],
      (value, set) => <Tree treeData={branches} expandedKeys={value} onExpand={set} />,
      String,
    ),
  },
});
