// Scrollbars that a script draws, for a box that the browser does not scroll.

import { elementsOf, parentOf, textOf } from "./dom";

const THICKEST = 24;

/** A thin upright bar with a shorter thumb in it, which calls itself a scrollbar. */
export function isDrawnScrollbar(bar: Element): boolean {
  const { clientWidth, clientHeight } = bar;
  if (clientWidth > THICKEST || clientHeight < 40) return false;
  const thumb = thumbOf(bar);
  if (!thumb || thumb.getBoundingClientRect().height > clientHeight - 4 || textOf(bar)) return false;
  return /scroll|rail|thumb/i.test([bar.role, bar.getAttribute("class"), thumb.getAttribute("class")].join());
}

export function thumbOf(bar: Element): Element | undefined {
  const [thumb] = elementsOf(bar).sort((a, b) => b.clientHeight - a.clientHeight);
  return thumb?.clientHeight ? thumb : undefined;
}

/** The box whose content a scrollbar moves: its parent, or a sibling that fills the parent and cuts content off. */
export function boxOf(bar: Element): Element | null {
  let parent = parentOf(bar);
  if (parent && parent.clientWidth <= THICKEST) parent = parentOf(parent);
  const fills = (child: Element) =>
    child.clientWidth > THICKEST &&
    child.scrollHeight > child.clientHeight + 20 &&
    getComputedStyle(child).overflowY !== "visible";
  return parent && (elementsOf(parent).find(fills) ?? parent);
}

export function hasDrawnScrollbar(box: Element): boolean {
  const near = [box, parentOf(box)].flatMap((holder) => (holder ? elementsOf(holder) : []));
  return near.some((bar) => isDrawnScrollbar(bar) && boxOf(bar) === box);
}
