// One thing that scrolls, along one axis: the window, or an element.

import { ancestorsOf, elementsOf, kindOf, nextFrame, parentOf, textOf } from "./dom";
import type { Position } from "./messages";

const ITEMS = "article,[role=article],[class*=post i],[class*=card i],[class*=item i]";

export class Track {
  protected home: number;
  private readonly reversed: boolean;

  constructor(
    readonly element: Element,
    readonly sideways: boolean,
  ) {
    const style = getComputedStyle(element);
    const flow = style.display.includes("flex") ? style.flexDirection : "";
    this.reversed = sideways
      ? style.direction === "rtl" || flow === "row-reverse"
      : flow === "column-reverse";
    if (this.isWindow && !sideways) this.reversed = false;
    this.home = this.nativePosition().offset;
  }

  get isWindow(): boolean {
    return this.element === windowScroller();
  }

  /** The browser's own offset, which is negative in a reversed list. */
  get scrolled(): number {
    return this.sideways ? this.element.scrollLeft : this.element.scrollTop;
  }

  /** Where the content is that this moves. A scroller with none of its own lies over it. */
  get region(): Element {
    const parent = parentOf(this.element);
    if (!parent || textOf(this.element) || this.element.querySelector("img,slot")) return this.element;
    return [parent, ...ancestorsOf(parent).take(2)].find(textOf) ?? this.element;
  }

  position(): Position {
    return this.nativePosition();
  }

  private nativePosition(): Position {
    const { scrollWidth, scrollHeight, clientWidth, clientHeight } = this.element;
    const [extent, view] = this.sideways ? [scrollWidth, clientWidth] : [scrollHeight, clientHeight];
    return { offset: this.scrolled + (this.reversed ? extent - view : 0), extent, view };
  }

  private moveTo(offset: number): void {
    const { extent, view } = this.position();
    const target = offset - (this.reversed ? extent - view : 0);
    this.element.scrollTo({ [this.sideways ? "left" : "top"]: target, behavior: "instant" });
  }

  async scrollTo(offset: number): Promise<void> {
    this.moveTo(offset);
    await nextFrame();
  }

  /** A hidden tab draws no frames, and so tells the page of no scrolling. */
  jumpUnseen(offset: number): void {
    this.moveTo(offset);
    (this.isWindow ? document : this.element).dispatchEvent(new Event("scroll", { bubbles: this.isWindow }));
  }

  /** Some feeds listen for the wheel rather than for scrolling. */
  turnWheel(over: Element, forwards: boolean): void {
    const turn = { [this.sideways ? "deltaX" : "deltaY"]: forwards ? 40 : -40 };
    over.dispatchEvent(new WheelEvent("wheel", { ...turn, bubbles: true, composed: true }));
  }

  /** Where an element starts and ends, as offsets of this track. */
  spanOf(element: Element): [start: number, end: number] {
    const box = element.getBoundingClientRect();
    const start = this.offsetOf(this.sideways ? box.left : box.top);
    return [start, start + (this.sideways ? box.width : box.height)];
  }

  /** The offset of a place in the window. */
  offsetOf(place: number): number {
    const frame = this.isWindow ? { left: 0, top: 0 } : this.element.getBoundingClientRect();
    return place - (this.sideways ? frame.left : frame.top) + this.position().offset;
  }

  /** Content was added before the reader's place, which has therefore moved along. */
  notePrepended(length: number): void {
    this.home += length;
  }

  restore(): Promise<void> | void {
    if (Math.abs(this.position().offset - this.home) >= 1) this.moveTo(this.home);
  }

  /** Whether some element reserves several views of room that its children do not fill. */
  isHollow(): boolean {
    const room = this.position().view * 3;
    const queue = [this.element];
    for (const holder of queue) {
      const spans = elementsOf(holder).map((child) => ({ child, span: this.spanOf(child) }));
      const [start, end] = this.spanOf(holder);
      const filled = spans.reduce((sum, { span }) => sum + span[1] - span[0], 0);
      if (end - start - filled > room && !Array.from(holder.childNodes).some(isProse)) return true;
      queue.push(...spans.filter(({ span }) => span[1] - span[0] > room).map(({ child }) => child));
    }
    return false;
  }

  /** The run of like items that takes up the most room: the feed, if there is one. */
  feed(): Element | null {
    let [best, bestLength] = [null as Element | null, this.position().extent * 0.3];
    const queue = [this.element];
    for (const holder of queue) {
      const children = elementsOf(holder);
      const middle = children[children.length >> 1];
      const kind = middle && !/^(p|h\d|pre)$/.test(middle.localName) ? kindOf(middle) : null;
      const items = children.filter((child) => kindOf(child) === kind);
      const [first, last] = [items[0], items.at(-1)];
      const fewest = middle?.matches(ITEMS) ? 2 : 3;
      const length =
        first && last && items.length >= fewest ? this.spanOf(last)[1] - this.spanOf(first)[0] : 0;
      if (length > bestLength && items.length * 2 >= children.length) [best, bestLength] = [holder, length];
      for (const child of children.length > 200 ? [] : children) {
        const [start, end] = this.spanOf(child);
        if (end - start > bestLength || end === start) queue.push(child);
      }
    }
    return best;
  }
}

function isProse(node: Node): boolean {
  return node instanceof Text && node.data.trim().length > 0;
}

export function windowScroller(): Element {
  return document.scrollingElement ?? document.documentElement;
}

/** The nearest of `tracks` that moves `node`. */
export function trackOf(node: Node, tracks: Track[]): Track | undefined {
  for (const ancestor of ancestorsOf(node)) {
    const track = tracks.find(({ element }) => element === ancestor);
    if (track) return track;
  }
  return tracks.find((track) => track.isWindow);
}
