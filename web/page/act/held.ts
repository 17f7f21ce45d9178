// What a control holds. `crates/runner/src/execute/matching.rs` decides whether that is what was asked.

import { ancestorsOf, childrenOf, parentOf, queryAll, textsIn } from "../dom";
import type { Held, Range } from "../messages";
import { editorText } from "../probe-link";
import { holdsSecret, isSecret } from "../secrets";
import { isSection, rowFrom, textOfBox } from "./boxes";
import { daysIn, formatIn } from "./dates";
import { drawingOf, editorOver } from "./drawn";
import { isPicked } from "./scripted";

const SECTIONS: [string, RegExp][] = [
  ["mm", /^12$/],
  ["dd", /^(2[89]|3[01])$/],
  ["yyyy", /^\d{4,}$/],
];

export function heldBy(element: Element): Held & { text: string } {
  const held = ownOf(element);
  const row = rowFrom(element);
  const joined =
    row.length > 0
      ? row
          .map(textOfBox)
          .join(isSection(element) ? "/" : "")
          .toWellFormed()
      : null;
  const text = held.text.toWellFormed();
  const dated = isSection(element) ? (joined ?? text) : text;
  const days = held.kind === "line" || held.kind === "other" ? daysIn(dated) : [];
  return {
    ...held,
    text,
    row: joined,
    days,
    secret: holdsSecret(element),
    date_format: dateFormatOf(element, row),
  };
}

function ownOf(element: Element): Held & { text: string } {
  const editor = editorOver(element);
  if (editor) {
    const model = editorText(element);
    return { kind: "plain", text: model ?? drawnText(editor), partial: model === null };
  }
  if (element.matches("[role=slider],input[type=range]")) {
    const range = rangeOf(element);
    return { kind: "other", text: element.ariaValueText ?? String(range.now), range };
  }
  if (element instanceof HTMLSelectElement) {
    const items = Array.from(element.selectedOptions, ({ label }) => label.toWellFormed());
    return {
      kind: "list",
      text: items.join(", "),
      items,
      idle: element.selectedIndex <= 0 && !element.multiple,
    };
  }
  if (element instanceof HTMLTextAreaElement) return { kind: "plain", text: element.value };
  if (element instanceof HTMLInputElement)
    return element.type === "file" ? filesOf(element) : lineOf(element);
  const text = drawnText(element);
  if (isSection(element)) return { kind: "line", text: textOfBox(element) };
  if (!(element instanceof HTMLElement && element.isContentEditable)) return { kind: "other", text };
  const code = editorText(element);
  if (code !== null) return { kind: "plain", text: code };
  const isEmpty = !textsIn(element).some((piece) => parentOf(piece)?.matches(":read-write"));
  const [drawn, model] = [isEmpty ? "" : text, editorText(element, "rich")];
  const agrees = model === null || model.replace(/\s/g, "") === drawn.replace(/\s/g, "");
  return { kind: "rich", text: agrees ? drawn : model };
}

function lineOf(field: HTMLInputElement): Held & { text: string } {
  const { value: text, selectionStart, selectionEnd } = field;
  const isStepper = field.matches("[role=spinbutton],[aria-roledescription],[inputmode=decimal]");
  const isMoment = daysIn(text).length > 0 || /^\d\d?:\d\d/.test(text);
  const holders = [...ancestorsOf(field)].slice(0, 4).filter((box) => !box.matches("body,html"));
  const isOnlyField = (box: Element) =>
    queryAll("input:not([type=hidden],[hidden]),select", [box]).length < 3;
  const box = text.length < 100 && !isSecret(field) ? holders.findLast(isOnlyField) : undefined;
  return {
    kind: isPicked(field) ? "other" : "line",
    text,
    completed: Boolean(selectionStart) && selectionStart !== selectionEnd && selectionEnd === text.length,
    decimal_comma: /\d[.,]\d{3}/.test(text) && writesDecimalComma(),
    around: box && box.textContent.length < 5000 ? box.textContent.toWellFormed() : "",
    deferred:
      (field.type === "text" || field.role === "spinbutton") && !field.readOnly && (isStepper || isMoment),
  };
}

function writesDecimalComma(): boolean {
  const language = /^[a-z]{2,3}(?![a-z])/i.exec(document.documentElement.lang)?.[0];
  return (0.5).toLocaleString(language).includes(",");
}

function filesOf(field: HTMLInputElement): Held & { text: string } {
  const files = Array.from(field.files ?? []);
  const rules = field.accept
    .toLowerCase()
    .split(",")
    .flatMap((rule) => rule.trim() || []);
  const isAccepted = ({ name, type }: File) =>
    rules.some(
      (rule) => rule === "*/*" || name.toLowerCase().endsWith(rule) || type.startsWith(rule.replace("*", "")),
    );
  const items = files.map(({ name }) => name.toWellFormed());
  return { kind: "list", text: items.join(", "), items, idle: rules.length > 0 && !files.every(isAccepted) };
}

function rangeOf(slider: Element): Range {
  const own = slider instanceof HTMLInputElement ? slider : null;
  const number = (text: string | null | undefined, otherwise: number) =>
    text && Number.isFinite(Number(text)) ? Number(text) : otherwise;
  const thumb = drawingOf(slider) ?? slider;
  const isUpright = slider.ariaOrientation === "vertical";
  const length = (box: Element) => box.getBoundingClientRect()[isUpright ? "height" : "width"];
  const track = [...ancestorsOf(thumb)].find((box) => length(box) > 3 * length(thumb)) ?? thumb;
  const sign = isUpright || getComputedStyle(track).direction === "rtl" ? -1 : 1;
  return {
    least: number(own?.min || slider.ariaValueMin, 0),
    now: number(own?.value || slider.ariaValueNow, 0),
    most: number(own?.max || slider.ariaValueMax, 100),
    across: isUpright ? 0 : sign * length(track),
    down: isUpright ? sign * length(track) : 0,
  };
}

function dateFormatOf(field: Element, row: Element[]): string | null {
  if (isSection(field)) {
    const parts = row
      .slice(0, 3)
      .map(({ ariaValueMax }) => SECTIONS.find(([, most]) => most.test(`${ariaValueMax}`))?.[0]);
    return formatIn(parts.join("/"));
  }
  if (!(field instanceof HTMLInputElement) || isPicked(field)) return null;
  const hint = /[\p{L}]{1,4}([-./])[\p{L}]{1,4}\1[\p{L}]{1,4}/u;
  const hints = [field.placeholder, field.labels?.[0]?.textContent, field.dataset.dateFormat, field.value];
  return (
    hints.map((text) => formatIn(hint.exec(text ?? "")?.[0] ?? "")).find(Boolean) ?? formatIn(field.value)
  );
}

function drawnText(element: Element): string {
  // biome-ignore lint/performance/useDomNodeTextContent: an editor's line breaks are only in its drawn text.
  const text = element instanceof HTMLElement ? element.innerText : "";
  return (
    text ||
    childrenOf(element)
      .map((child) => child.textContent)
      .join("")
  );
}
