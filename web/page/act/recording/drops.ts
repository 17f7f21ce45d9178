// What a drag ends on. A list makes room while the pointer moves, but a run aims before that, so the earlier layout counts.

import { ancestorsOf, idOf, isShown, isWithin, queryAll, shadowOf } from "../../dom";
import type { Point } from "../../messages";
import { elementOf } from "../snapshot";

/** Where each element was as a drag began. */
export class Layout {
  hasScrolled = false;
  private readonly boxes = new Map<Element, DOMRect>();

  constructor() {
    for (const element of queryAll("*"))
      if (elementOf(idOf(element)) && isShown(element))
        this.boxes.set(element, element.getBoundingClientRect());
  }

  noteScroll(): void {
    this.hasScrolled = true;
  }

  /** With the point from that element's corner. */
  at(point: Point, dragged: Element): { element: Element; at: Point } | undefined {
    const isCarried = (element: Element) =>
      isWithin(element, dragged) || (isWithin(dragged, element) && this.hasMoved(element));
    const top = stackAt(document, point).find((element) => this.boxes.has(element) && !isCarried(element));
    if (!top) return undefined;
    const within = (element: Element, { left, top }: DOMRect) => ({
      element,
      at: { x: point.x - left, y: point.y - top },
    });
    if (this.hasScrolled) return within(top, top.getBoundingClientRect());
    const holds = ({ left, right, top, bottom }: DOMRect) =>
      point.x >= left && point.x < right && point.y >= top && point.y < bottom;
    const holder = [top, ...ancestorsOf(top)].find((element) => !this.hasMoved(element)) ?? top;
    const under = [...this.boxes].findLast(([element, box]) => holds(box) && isWithin(element, holder));
    return under ? within(...under) : within(top, top.getBoundingClientRect());
  }

  private hasMoved(element: Element): boolean {
    const [was, now] = [this.boxes.get(element), element.getBoundingClientRect()];
    return !was || Math.hypot(now.x - was.x, now.y - was.y) > 1;
  }
}

/** The topmost first, through shadow roots. */
function stackAt(root: DocumentOrShadowRoot, point: Point): Element[] {
  const own = root
    .elementsFromPoint(point.x, point.y)
    .filter((element) => element.getRootNode() === (root as unknown));
  return own.flatMap((element) => {
    const shadow = shadowOf(element);
    return shadow ? [...stackAt(shadow, point), element] : [element];
  });
}
