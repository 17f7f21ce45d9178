// Scrollbars that a script draws, for a box that the browser does not scroll.

import { ancestorsOf, elementsOf, parentOf, textOf } from "./dom";

export const THICKEST = 24;
export const SHORTEST = 40;

/** A thin bar with a shorter thumb in it, which calls itself a scrollbar. */
export function isDrawnScrollbar(bar: Element, sideways: boolean): boolean {
  const length = lengthOf(bar, sideways);
  if (length < SHORTEST || lengthOf(bar, !sideways) > THICKEST) return false;
  const thumb = thumbOf(bar, sideways);
  if (!thumb || lengthOf(thumb, sideways) > length - 4 || textOf(bar)) return false;
  // Turning the wheel over a slider would change a value.
  if (bar.closest("[role=slider]") || bar.querySelector("[role=slider],input")) return false;
  return /scroll/i.test([bar.role, bar.getAttribute("class"), thumb.getAttribute("class")].join());
}

export function thumbOf(bar: Element, sideways: boolean): Element | undefined {
  const [thumb] = elementsOf(bar).sort((a, b) => lengthOf(b, sideways) - lengthOf(a, sideways));
  return thumb && lengthOf(thumb, sideways) > 0 ? thumb : undefined;
}

export function lengthOf(element: Element, sideways: boolean): number {
  return sideways ? element.clientWidth : element.clientHeight;
}

/** The box whose content a scrollbar moves: what holds it, or a part of that which cuts content off. */
export function boxOf(bar: Element): Element | null {
  const isBox = (element: Element) => Math.min(element.clientWidth, element.clientHeight) > THICKEST;
  const cuts = (child: Element) =>
    isBox(child) &&
    child.scrollHeight > child.clientHeight + 20 &&
    getComputedStyle(child).overflowY !== "visible";
  const holder = ancestorsOf(bar).take(3).find(isBox);
  return holder ? (elementsOf(holder).find(cuts) ?? holder) : null;
}

export function scrollbarOf(box: Element, sideways: boolean): Element | undefined {
  const near = [box, parentOf(box)].flatMap((holder) => (holder ? elementsOf(holder) : []));
  const thin = near.filter((element) => lengthOf(element, !sideways) <= THICKEST).slice(-6);
  const bars = thin.flatMap((element) => [
    element,
    ...Array.from(element.querySelectorAll("div")).slice(0, 3),
  ]);
  return bars.find((bar) => isDrawnScrollbar(bar, sideways) && [box, parentOf(box)].includes(boxOf(bar)));
}
