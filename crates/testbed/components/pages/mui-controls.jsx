import { Autocomplete, Checkbox, FormControlLabel, MenuItem, Slider, TextField } from "@mui/material";
import { DatePicker, LocalizationProvider } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { controlled, fills, GOODS, offer, PORTS, picks, same, selects } from "../uses";

const select = (multiple) => (value, set) => (
  <TextField
    select
    fullWidth
    label="Goods"
    value={value}
    onChange={(event) => set(event.target.value)}
    slotProps={{ select: { multiple } }}
  >
    {GOODS.map((good) => (
      <MenuItem key={good} value={good}>
        {good}
      </MenuItem>
    ))}
  </TextField>
);

offer({
  select: { ...selects("combobox Goods", same("Oars", "Lamps")), show: controlled("Rope", select(false)) },
  several: {
    ...selects("combobox Goods", same(["Tar", "Oars"], ["Flags"])),
    show: controlled(["Rope", "Tar"], select(true)),
  },
  autocomplete: {
    ...selects("combobox Port", same("Port 2", "Port 270")),
    show: controlled(null, (value, set) => (
      <Autocomplete
        options={PORTS}
        value={value}
        onChange={(_, port) => set(port)}
        renderInput={(given) => <TextField {...given} label="Port" />}
      />
    )),
  },
  slider: {
    ...fills("slider Depth", [
      ["35", 35],
      ["80", 80],
    ]),
    show: controlled(10, (value, set) => (
      <Slider aria-label="Depth" step={5} value={value} onChange={(_, depth) => set(depth)} />
    )),
  },
  date: {
    ...fills("spinbutton Month", same("2030-03-04", "1999-12-31")),
    show: controlled(
      null,
      (value, set) => (
        <LocalizationProvider dateAdapter={AdapterDayjs}>
          <DatePicker label="Due" value={value} onChange={set} />
        </LocalizationProvider>
      ),
      (day) => day?.format("YYYY-MM-DD"),
    ),
  },
  checkbox: {
    ...picks("check", "checkbox", same("Tar", "Flags")),
    show: controlled("", (value, set) =>
      GOODS.map((good) => (
        <FormControlLabel
          key={good}
          label={good}
          control={<Checkbox checked={value === good} onChange={() => set(good)} />}
        />
      )),
    ),
  },
});
