// An element's attributes as they stand now, and our marks, whose names begin with a colon.

import { isMonospaced } from "./dom";
import { isSecret } from "./secrets";

const SIGN = /^[-+\u2212]$/;

/** A page cannot set our marks. */
export function attributesOf(element: Element, withValue = true): string[] {
  const live = liveValues(element);
  if (live && !withValue) live.value = null;
  const attributes: string[] = [];
  for (const name of element.getAttributeNames()) {
    if (name === "style" || name === "srcdoc" || name.startsWith("on") || name.startsWith(":")) continue;
    if (live && Object.hasOwn(live, name)) continue;
    const value = element.getAttribute(name) ?? "";
    attributes.push(
      name.toLowerCase(),
      (value.startsWith("data:") ? value.slice(0, 64) : value).toWellFormed(),
    );
  }
  for (const name in live) if (typeof live[name] === "string") attributes.push(name, live[name]);
  return attributes;
}

/** What style alone says: that text is struck out, or the sign before a line of a diff. */
export function marksOfStyle(element: Element, style: CSSStyleDeclaration, attributes: string[]): string[] {
  const marks = style.textDecorationLine.includes("line-through") ? [":struck", ""] : [];
  // A pseudo-element's style is dear, so it is asked for only where a sign may stand.
  const isEmptyPart = !element.firstChild && /^t[dr]$/.test(element.parentElement?.localName ?? "");
  const mayHaveSign =
    attributes.some((value) => value.length === 1 && SIGN.test(value)) ||
    ((isEmptyPart || element.localName === "td") && isMonospaced(style));
  const before = mayHaveSign ? getComputedStyle(element, "::before").content.slice(1, -1).trim() : "";
  return SIGN.test(before) ? [...marks, ":before", before] : marks;
}

/** Null takes the attribute away. */
function liveValues(element: Element): Record<string, string | null> | null {
  if (element instanceof HTMLOptionElement) return { selected: element.selected ? "" : null };
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return null;
  const isKept = !isSecret(element) && element.type !== "hidden" && element.type !== "file";
  const value = isKept ? element.value.toWellFormed() : null;
  if (element instanceof HTMLTextAreaElement) return { value };
  return { value, type: element.type, checked: element.checked ? "" : null };
}
