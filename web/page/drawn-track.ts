// A box that is scrolled by a script, which listens to the wheel and draws a scrollbar of its own.

import { ancestorsOf, nextFrame, textsIn } from "./dom";
import type { Position } from "./messages";
import { thumbOf } from "./scrollbars";
import { Track } from "./track";

/** A turn of the wheel that reaches either end. */
const FAR = 1e8;
/** A box this wide is a plane to place things on, and says nothing about how many there are. */
export const BOUNDLESS = 1e6;
const MOST_TURNS = 6;
/** Smooth scrolling takes this many frames at most. */
const MOST_FRAMES = 30;

export class DrawnTrack extends Track {
  /** How far the content moves for each unit of the wheel. */
  private gain = 1;
  /** The offset, added up from each move, when no element's place tells it. */
  private reckoned: number;
  private readonly homeShare: number;
  private hasMoved = false;

  constructor(
    element: Element,
    private readonly bar: Element,
  ) {
    super(element, false);
    this.homeShare = this.share();
    this.reckoned = this.homeShare * this.travel();
    this.home = this.position().offset;
  }

  override position(): Position {
    const [view, sheet] = [this.element.clientHeight, this.sheet()];
    if (sheet)
      return { offset: this.element.getBoundingClientRect().top - sheet.top, extent: sheet.height, view };
    const [offset, share] = [this.reckoned, this.share()];
    const travel = share > 0.2 ? offset / share : Math.max(this.travel(), offset * 2);
    return { offset, extent: view + (share < 1 ? Math.max(travel, offset + 10) : offset), view };
  }

  override async scrollTo(offset: number): Promise<void> {
    for (let turn = 0; turn < MOST_TURNS; turn++) {
      const { offset: from, extent, view } = this.position();
      const isToEnd = offset <= 0 || offset >= extent - view;
      if (!isToEnd && Math.abs(offset - from) < 1) return;
      const wheel = isToEnd ? (offset <= 0 ? -FAR : FAR) : (offset - from) / this.gain;
      const moved = await this.turn(wheel, isToEnd ? offset - from : wheel * this.gain);
      // A terminal moves by whole lines, and so cannot come nearer.
      if (isToEnd || moved === 0 || (!this.sheet() && Math.abs(offset - from - moved) < view / 8)) return;
      if (moved / wheel > 0 && this.share() % 1 > 0) this.gain = moved / wheel;
    }
  }

  override jumpUnseen(): void {}

  override turnWheel(): void {}

  override async restore(): Promise<void> {
    const { extent, view } = this.position();
    if (this.hasMoved) await this.scrollTo(this.sheet() ? this.home : this.homeShare * (extent - view));
  }

  /** Returns how far the content moved. `expected` stands in where that cannot be measured. */
  private async turn(deltaY: number, expected: number): Promise<number> {
    const [before, texts, from] = [this.look(), this.tops(), this.position().offset];
    const over = textsIn(this.element).next().value?.parentElement ?? this.element;
    // The older `wheelDeltaY` runs the other way, which Chromium forgets in an event that a script has made.
    const wheel = { deltaY, wheelDeltaY: Math.round(-deltaY) || -Math.sign(deltaY) };
    over.dispatchEvent(
      new WheelEvent("wheel", { ...wheel, bubbles: true, cancelable: true, composed: true }),
    );
    for (let frame = 0, last = ""; frame < MOST_FRAMES; frame++) {
      await nextFrame();
      const now = this.look();
      if (now === last && (now !== before || frame > 2)) break;
      last = now;
    }
    if (this.look() === before) return 0;
    this.hasMoved = true;
    this.reckoned = deltaY === -FAR ? 0 : this.reckoned + (shiftOf(texts, this.tops()) ?? expected);
    return this.position().offset - from;
  }

  private look(): string {
    return [this.share(), this.sheet()?.top, this.element.textContent].join();
  }

  /** The element that is as long as all the content, and that moves with it. */
  private sheet(): DOMRect | undefined {
    const text = textsIn(this.element).next().value;
    const holders = text ? Array.from(ancestorsOf(text)) : [];
    const boxes = holders
      .slice(0, holders.indexOf(this.element))
      .map((holder) => holder.getBoundingClientRect());
    const long = boxes.filter(
      ({ width, height }) => width < BOUNDLESS && height > this.element.clientHeight + 20,
    );
    return long.sort((a, b) => b.height - a.height)[0];
  }

  /** How far along its bar the thumb is, from 0 to 1. */
  private share(): number {
    const [bar, thumb] = [this.bar.getBoundingClientRect(), thumbOf(this.bar)?.getBoundingClientRect()];
    if (!thumb || bar.bottom - thumb.bottom < 1) return 1;
    return Math.max(0, (thumb.top - bar.top) / (bar.height - thumb.height));
  }

  /** The length to scroll through, by the thumb's size. It is too little once the thumb is as small as it gets. */
  private travel(): number {
    const thumb = thumbOf(this.bar)?.clientHeight ?? Infinity;
    return Math.max(0, this.bar.clientHeight / thumb - 1) * this.element.clientHeight;
  }

  /** Where each text stands that occurs once. */
  private tops(): Map<string, number | null> {
    const tops = new Map<string, number | null>();
    for (const { data, parentElement } of textsIn(this.element))
      tops.set(data, tops.has(data) ? null : (parentElement?.getBoundingClientRect().top ?? null));
    return tops;
  }
}

/** How far the texts have moved that moved at all. */
function shiftOf(before: Map<string, number | null>, after: Map<string, number | null>): number | undefined {
  const shifts = Array.from(before).flatMap(([text, top]) => {
    const now = after.get(text);
    return top !== null && typeof now === "number" && now !== top ? top - now : [];
  });
  return shifts.sort((a, b) => a - b)[shifts.length >> 1];
}
