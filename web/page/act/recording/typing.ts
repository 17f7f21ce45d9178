// What is entered into fields. A mask or an editor takes the keys for itself and sends no event, so each field is read back.

import { focusedElement, idOf } from "../../dom";
import { isSecret } from "../../secrets";
import { elementOf } from "../snapshot";
import { awaitNothing, awaitOutcome } from "./answers";
import { fieldAt, hasLines, isCutShort, SLIDERS, textIn } from "./fields";
import { listen, send, sendSnapshot, sendSnapshotOnce } from "./reports";

/** When a field is read after a key. Some editors draw only in their next frame. */
const READ_AFTER = [0, 120];

interface Entry {
  field: Element;
  world: string;
  before: string;
  /** As it was last reported. */
  text: string;
  /** The last input took text away. After any other, a field that is empty has been cleared by the page. */
  deletes: boolean;
  isCutShort?: boolean;
}

let entry: Entry | null = null;
let readings: ReturnType<typeof setTimeout>[] = [];
let isSliding = false;

export function watchTyping(): void {
  listen("beforeinput", ({ inputType }) => expectTyping(/^(delete|history)/.test(inputType)));
  listen("cut", () => expectTyping(true));
  listen("paste", ({ clipboardData }) => {
    const hasText = Boolean(clipboardData?.getData("text"));
    if (hasText ? !expectTyping(false) : clipboardData?.files.length)
      send({ happened: "missed", gesture: "paste" });
  });
  // Unlike `change`, this one leaves a shadow tree.
  listen("input", (event) => {
    const [first] = event.composedPath();
    const isField = first instanceof Element && first.matches("input,select,textarea");
    entered(isField ? first : focusedElement());
  });
}

/** Called before the page gets a key. Returns whether the focus is in a field. */
export function expectTyping(deletes: boolean): boolean {
  const field = fieldAt(focusedElement());
  if (!field) return false;
  if (entry?.field !== field) begin(field, textIn(field));
  if (entry) entry.deletes = deletes;
  for (const reading of readings) clearTimeout(reading);
  readings = READ_AFTER.map((delay, at) =>
    setTimeout(() => {
      read();
      if (at === READ_AFTER.length - 1) readings = [];
    }, delay),
  );
  return true;
}

/** Reports what is still to be, before something else is done that the page may answer by changing the field. */
export function pauseTyping(): void {
  if (readings.length > 0) read();
  for (const reading of readings.splice(0)) clearTimeout(reading);
}

export function endTyping(): void {
  pauseTyping();
  entry = null;
}

/** While the pointer holds a slider, only where it ends counts. */
export function holdSlider(isHeld: boolean): void {
  isSliding = isHeld;
}

export function entered(element: Element | null): void {
  if (!element || (isSliding && element.matches(SLIDERS))) return;
  if (element.matches("select,input:is([type=checkbox],[type=radio],[type=file])")) {
    chosen(element);
    return;
  }
  const field = fieldAt(element);
  if (!field) return;
  // The browser's own pickers and its autofill send nothing beforehand.
  if (entry?.field !== field) begin(field, "");
  read();
}

function begin(field: Element, before: string): void {
  endTyping();
  awaitNothing();
  entry = { field, world: sendSnapshot(), before, text: before, deletes: true };
}

function read(): void {
  if (!entry?.field.isConnected) return;
  const { field, world, before, deletes } = entry;
  const text = textIn(field);
  if (text === entry.text || (!text.trim() && !deletes && entry.text.trim())) return;
  entry.text = text;
  if (isCutShort(field)) {
    if (!entry.isCutShort) send({ happened: "missed", gesture: "long_text" });
    entry.isCutShort = true;
    return;
  }
  const secret = isSecret(field);
  const isRich = hasLines(field) && !field.matches("textarea");
  const tidy = (held: string) => (isRich ? held.trimEnd() : held).toWellFormed();
  send({
    happened: "fill",
    world,
    element: idOf(field),
    text: tidy(text),
    before: secret ? "" : tidy(before),
    secret,
  });
}

function chosen(field: Element): void {
  endTyping();
  // The press was on a label, or on what opens the file chooser, and its snapshot has the field in it too.
  sendSnapshotOnce();
  const element = idOf(field);
  if (!elementOf(element) && !field.matches("[type=file]")) sendSnapshot();
  if (field instanceof HTMLSelectElement) {
    const options = Array.from(field.selectedOptions, ({ label }) => label.toWellFormed());
    send({ happened: "select", element, options, several: field.multiple });
  } else if (field instanceof HTMLInputElement && field.type === "file") {
    send({ happened: "upload", element, files: Array.from(field.files ?? [], ({ name }) => name) });
  } else if (field instanceof HTMLInputElement) {
    send({ happened: "check", element, checked: field.checked });
  }
  awaitOutcome();
}
