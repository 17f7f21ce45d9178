// What a page shows by drawing it, while the element that says it is hidden: ticks, sliders and the names of icons.

import { attributesOf } from "./attributes";
import { idOf, textOf } from "./dom";
import type { Item } from "./items";

const STATE = /^(type|id|name|role|checked|min|max|aria-(checked|labelledby|valuenow))$/;
const LONGEST_ICON_NAME = 30;

/** What to write for a hidden element. `place` gives that of its parent. */
export function standInsFor(hidden: Element, place: () => number[]): Item[] {
  const field =
    hidden.childElementCount === 1 && hidden.checkVisibility() ? hidden.firstElementChild : hidden;
  if (field instanceof HTMLInputElement && isDrawnOver(field))
    return [[idOf(field), "input", 0, place(), stateOf(field)], 0];
  return namesIcon(hidden)
    ? [[idOf(hidden), "span", 0, [], ["aria-label", textOf(hidden).toWellFormed()]], 0]
    : [];
}

function isDrawnOver(field: HTMLInputElement): boolean {
  if (!/^(checkbox|radio|range)$/.test(field.type)) return false;
  return field.checkVisibility() || Array.from(field.labels ?? []).some((label) => label.checkVisibility());
}

/** Only what its drawing shows. A slider has no words beside its thumb, so it keeps its name. */
function stateOf(field: HTMLInputElement): string[] {
  const all = attributesOf(field);
  const isKept = (name = "") =>
    STATE.test(name) || (field.type === "range" && /^(value|aria-label)$/.test(name));
  return all.filter((_, at) => isKept(all[at - (at % 2)]));
}

/** A word or two beside an icon in a table, which only a screen reader says. */
function namesIcon(element: Element): boolean {
  const isIcon = (other: Element | null) => other?.matches("svg,i") === true && other.checkVisibility();
  if (!isIcon(element.previousElementSibling) && !isIcon(element.nextElementSibling)) return false;
  const isInCell = element.closest("td,[role$=cell]") !== null;
  return isInCell && element.checkVisibility() && textOf(element).length <= LONGEST_ICON_NAME;
}
