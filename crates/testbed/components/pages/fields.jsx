import Choices from "choices.js";
import "choices.js/public/assets/styles/choices.css";
import flatpickr from "flatpickr";
import "flatpickr/dist/flatpickr.css";
import IMask from "imask";
import Inputmask from "inputmask";
import noUiSlider from "nouislider";
import "nouislider/dist/nouislider.css";
import Select from "react-select";
import { controlled, fills, GOODS, html, offer, PORTS, same, selects } from "../uses";

const field = (name) => html(`<label>${name} <input id="it"></label>`);
const option = (value) => ({ value, label: value });

offer({
  inputmask: {
    ...fills("Phone", same("2025550143", "3125550177")),
    refuses: "202555014399",
    show() {
      const mask = new Inputmask("(999) 999-9999").mask(field("Phone"));
      return () => mask.unmaskedvalue();
    },
  },
  imask: {
    ...fills("Fee", [
      ["1234.5", 1234.5],
      ["70000", 70000],
    ]),
    refuses: "1.239",
    show() {
      const mask = IMask(field("Fee"), { mask: Number, radix: ".", thousandsSeparator: ",", scale: 2 });
      return () => mask.typedValue;
    },
  },
  flatpickr: {
    ...fills("Due", same("2030-03-04", "2026-02-28")),
    refuses: "2030-03-05",
    show() {
      const picker = flatpickr(field("Due"), {
        dateFormat: "j F Y",
        defaultDate: new Date(2026, 5, 1),
        disable: [new Date(2030, 2, 5)],
      });
      return () => picker.formatDate(picker.selectedDates[0], "Y-m-d");
    },
  },
  nouislider: {
    ...fills("slider", [
      ["250", 250],
      ["30", 30],
    ]),
    refuses: "33",
    show() {
      const slider = noUiSlider.create(html('<div id="it"></div>'), {
        start: 100,
        step: 10,
        range: { min: 0, max: 500 },
        handleAttributes: [{ "aria-label": "Depth" }],
      });
      return () => slider.get(true);
    },
  },
  choices: {
    ...selects("combobox", same("Port 150", "Port 3")),
    show() {
      const choices = new Choices(html('<label for="it">Port</label><select id="it"></select>'), {
        choices: PORTS.map(option),
        shouldSort: false,
      });
      return () => choices.getValue(true);
    },
  },
  "react-select": {
    ...selects("combobox", same(["Tar", "Oars"], ["Lamps", "Rope"])),
    show: controlled(
      [option("Rope")],
      (value, set) => (
        <Select isMulti aria-label="Goods" options={GOODS.map(option)} value={value} onChange={set} />
      ),
      (chosen) => chosen.map(({ value }) => value),
    ),
  },
});
