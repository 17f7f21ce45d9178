// A box that is scrolled by a script, which listens to the wheel and draws a scrollbar of its own.

import { ancestorsOf, nextFrame, textsIn } from "./dom";
import type { Position } from "./messages";
import { lengthOf, thumbOf } from "./scrollbars";
import { Track } from "./track";

/** A turn of the wheel that reaches either end. */
const FAR = 1e8;
/** A box this wide is a plane to place things on, and says nothing about how many there are. */
export const BOUNDLESS = 1e6;
const MOST_TURNS = 6;
/** Smooth scrolling takes this many frames at most. */
const MOST_FRAMES = 30;
/** A thumb may stop this far short of its bar's ends. */
const INSET = 5;

export class DrawnTrack extends Track {
  /** How far the content moves for each unit of the wheel. */
  private gain = 1;
  /** The offset, added up from each move, when no element's place tells it. */
  private reckoned: number;
  private isAtEnd: boolean;
  private readonly homeShare: number;
  private hasMoved = false;

  constructor(
    element: Element,
    sideways: boolean,
    private readonly bar: Element,
  ) {
    super(element, sideways);
    this.homeShare = this.share();
    this.isAtEnd = this.homeShare === 1;
    this.reckoned = this.homeShare * this.travel();
    this.home = this.position().offset;
  }

  override position(): Position {
    const [view, sheet] = [lengthOf(this.element, this.sideways), this.sheet()];
    if (sheet) return { offset: this.along(this.element).start - sheet.start, extent: sheet.length, view };
    const [offset, share] = [this.reckoned, this.share()];
    const travel = share > 0.2 ? offset / share : Math.max(this.travel(), offset * 2);
    return { offset, extent: view + (this.isAtEnd ? offset : Math.max(travel, offset + 30)), view };
  }

  override async scrollTo(offset: number): Promise<void> {
    for (let turn = 0; turn < MOST_TURNS; turn++) {
      const { offset: from, extent, view } = this.position();
      if (offset <= 0 || offset >= extent - view)
        return void (await this.turn(offset <= 0 ? -FAR : FAR, offset - from));
      if (Math.abs(offset - from) < 1) return;
      const wheel = (offset - from) / this.gain;
      const moved = await this.turn(wheel, offset - from);
      // A terminal moves by whole lines, and so cannot come nearer.
      if (moved === 0 || (!this.sheet() && Math.abs(offset - from - moved) < view / 8)) return;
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
  private async turn(delta: number, expected: number): Promise<number> {
    const [before, texts, from] = [this.look(), this.places(), this.position().offset];
    const over = textsIn(this.element).next().value?.parentElement ?? this.element;
    const axis = this.sideways ? "X" : "Y";
    // The older `wheelDelta` runs the other way, which Chromium forgets in an event that a script has made.
    const wheel = { [`delta${axis}`]: delta, [`wheelDelta${axis}`]: Math.round(-delta) || -Math.sign(delta) };
    over.dispatchEvent(
      new WheelEvent("wheel", { ...wheel, bubbles: true, cancelable: true, composed: true }),
    );
    for (let frame = 0, last = ""; frame < MOST_FRAMES; frame++) {
      await nextFrame();
      const now = this.look();
      if (now === last && (now !== before || frame > 2)) break;
      last = now;
    }
    const isStill = this.look() === before;
    this.hasMoved ||= !isStill;
    this.isAtEnd = delta === FAR || (delta > 0 && isStill);
    const shift = isStill ? 0 : (shiftOf(texts, this.places()) ?? expected);
    this.reckoned = delta === -FAR && (!isStill || this.share() === 0) ? 0 : this.reckoned + shift;
    return isStill ? 0 : this.position().offset - from;
  }

  private look(): string {
    const thumb = thumbOf(this.bar, this.sideways);
    return [
      thumb && this.along(thumb).start - this.along(this.bar).start,
      this.sheet()?.start,
      this.element.textContent,
    ].join();
  }

  /** The element that is as long as all the content, and that moves with it. */
  private sheet(): { start: number; length: number } | undefined {
    const text = textsIn(this.element).next().value;
    const holders = text ? Array.from(ancestorsOf(text)) : [];
    const inner = holders
      .slice(0, holders.indexOf(this.element))
      .filter(({ clientWidth }) => clientWidth < BOUNDLESS);
    const [longest] = inner.map((holder) => this.along(holder)).sort((a, b) => b.length - a.length);
    return longest && longest.length > lengthOf(this.element, this.sideways) + 20 ? longest : undefined;
  }

  /** How far along its bar the thumb is, from 0 to 1. */
  private share(): number {
    const found = thumbOf(this.bar, this.sideways);
    const [bar, thumb] = [this.along(this.bar), this.along(found ?? this.bar)];
    const [passed, room] = [thumb.start - bar.start, bar.length - thumb.length];
    return room - passed < INSET ? 1 : passed < INSET ? 0 : passed / room;
  }

  /** The length to scroll through, by the thumb's size. It is too little once the thumb is as small as it gets. */
  private travel(): number {
    const [thumb = 1, bar = 1, view = 0] = [
      thumbOf(this.bar, this.sideways) ?? this.bar,
      this.bar,
      this.element,
    ].map((one) => lengthOf(one, this.sideways));
    return Math.max(0, bar / Math.max(thumb, 1) - 1) * view;
  }

  /** Where each text stands that occurs once. */
  private places(): Map<string, number | null> {
    const places = new Map<string, number | null>();
    for (const { data, parentElement } of textsIn(this.element))
      places.set(data, places.has(data) || !parentElement ? null : this.along(parentElement).start);
    return places;
  }

  private along(element: Element): { start: number; length: number } {
    const { left, top, width, height } = element.getBoundingClientRect();
    return this.sideways ? { start: left, length: width } : { start: top, length: height };
  }
}

/** How far the texts have moved that moved at all. */
function shiftOf(before: Map<string, number | null>, after: Map<string, number | null>): number | undefined {
  const shifts = Array.from(before).flatMap(([text, place]) => {
    const now = after.get(text);
    return place !== null && typeof now === "number" && now !== place ? place - now : [];
  });
  return shifts.sort((a, b) => a - b)[shifts.length >> 1];
}
