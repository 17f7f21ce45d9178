// The moves that gathering is made of. Rust chooses among them.

import { nextFrame } from "./dom";
import { frameElement } from "./frames";
import { Losses, rowsOf } from "./lists";
import type { Watch } from "./load-state";
import type { Rows, Track as TrackState } from "./messages";
import { MoreButtons } from "./more";
import { tell } from "./probe-link";
import { findScrollers, Track, trackOf, windowScroller } from "./track";
import { noteIfRevealed } from "./visibility";

const REVEAL_FRAMES = 15;

export class Gathering {
  readonly more = new MoreButtons();
  private readonly tracks: Track[] = [];
  private readonly losses = new Map<Track, Losses>();
  private readonly visited = new WeakSet<Element>();
  private stubborn = 0;

  constructor(private readonly watch: Watch) {}

  /** Tracks keep their numbers; a later survey adds those that have appeared. */
  survey(): TrackState[] {
    for (const { element, sideways } of [
      { element: windowScroller(), sideways: false },
      ...findScrollers(),
    ]) {
      if (!this.tracks.some((track) => track.element === element))
        this.tracks.push(new Track(element, sideways));
    }
    return this.tracks.map((_, index) => this.state(index));
  }

  state(index: number): TrackState {
    const track = this.track(index);
    this.watch.flush();
    const losses = this.losses.get(track);
    const list = losses?.find() ? losses.ids() : null;
    const [feed, hollow] = [track.feed() !== null, track.isHollow()];
    return { ...track.position(), track: index, sideways: track.sideways, feed, hollow, list };
  }

  /** Goes to one end, by way of the feed's own end, which a tall footer would otherwise carry past. */
  async toEdge(index: number, end: boolean): Promise<void> {
    const track = await this.begin(index);
    const { offset, extent, view } = track.position();
    const target = end ? extent - view : 0;
    const feed = track.feed();
    if (document.hidden) {
      track.jumpUnseen(target);
      if (feed) track.turnWheel(feed, end);
      return;
    }
    // Observers fire on a change, so an edge that is already in view has to leave it first.
    if (Math.abs(offset - target) < 2) await track.scrollTo(end ? target - view : view);
    const feedEnd = feed && end ? track.spanOf(feed)[1] - view * 0.7 : target;
    if (feedEnd < target - view * 0.2) {
      await track.scrollTo(feedEnd);
      await nextFrame();
    }
    await track.scrollTo(target);
    if (feed) track.turnWheel(feed, end);
    await nextFrame();
  }

  notePrepended(index: number, length: number): void {
    this.track(index).notePrepended(length);
  }

  /** The rows of a virtualised list, after scrolling to `offset` if one is given. */
  async rows(index: number, offset: number | null): Promise<(Rows & { changes: number }) | null> {
    const track = this.track(index);
    if (offset !== null) {
      tell("mark");
      await track.scrollTo(offset);
    }
    await nextFrame();
    const list = this.losses.get(track)?.find();
    this.watch.flush();
    return list ? { ...rowsOf(list, track), changes: this.watch.changes } : null;
  }

  /** Shows each place that may fill or fade in once it is in view. Returns whether all were reached in time. */
  async sweep(vacant: Element[], faded: Element[], milliseconds: number): Promise<boolean> {
    const until = performance.now() + milliseconds;
    this.watch.onChange = () => {};
    tell("mark");
    let places = [...faded, ...vacant, ...this.watch.indicators()].filter(
      (place) => !this.visited.has(place),
    );
    for (let [place] = places; place; [place] = places) {
      if (performance.now() > until) return false;
      const track = trackOf(place, this.tracks);
      if (track && place.isConnected && (await this.bringIntoView(place, track))) await nextFrame();
      const seen = new Set(places.filter((other) => other === place || isWellInView(other)));
      await this.awaitReveal(faded.filter((element) => seen.has(element)));
      for (const element of seen) this.visited.add(element);
      places = places.filter((other) => !seen.has(other));
    }
    return true;
  }

  /** The browser does not draw a cross-site frame that is out of view. */
  async showFrame(id: number): Promise<void> {
    const frame = frameElement(id);
    const track = frame && trackOf(frame, this.tracks);
    if (frame && track) await this.bringIntoView(frame, track);
  }

  restore(): void {
    this.more.stop();
    for (const track of this.tracks) track.restore();
  }

  private track(index: number): Track {
    const track = this.tracks[index];
    if (!track) throw new Error("the page was replaced");
    return track;
  }

  private async begin(index: number): Promise<Track> {
    const track = this.track(index);
    const outer = track.isWindow ? undefined : trackOf(track.element, this.tracks);
    this.watch.onChange = () => {};
    if (outer) await this.bringIntoView(track.element, outer);
    this.watch.flush();
    const losses = this.losses.get(track) ?? new Losses(track);
    this.losses.set(track, losses);
    this.watch.onChange = (records) => losses.note(records);
    tell("mark");
    return track;
  }

  private async bringIntoView(element: Element, track: Track): Promise<boolean> {
    const [start, end] = track.spanOf(element);
    const { offset, view } = track.position();
    if (start >= offset && Math.min(end, start + view * 0.5) <= offset + view * 0.9) return false;
    await track.scrollTo(start - view * 0.15);
    return true;
  }

  private async awaitReveal(faded: Element[]): Promise<void> {
    let left = faded.filter((element) => !noteIfRevealed(element));
    // Most transparent text never appears; after a few vain waits, stop paying for it.
    for (let frame = 0; left.length > 0 && this.stubborn < 3 && frame < REVEAL_FRAMES; frame++) {
      if (frame > 1 && !left.some(looksAnimated)) break;
      await nextFrame();
      left = left.filter((element) => !noteIfRevealed(element));
    }
    if (left.length < faded.length) this.watch.changes += 1;
    if (faded.length > 0) this.stubborn = left.length === faded.length ? this.stubborn + 1 : 0;
  }
}

function isWellInView(element: Element): boolean {
  const { top } = element.getBoundingClientRect();
  return top >= 0 && top < innerHeight * 0.8;
}

function looksAnimated(element: Element): boolean {
  const moves = getComputedStyle(element).transitionDuration !== "0s";
  return moves || /reveal|fade|anim|aos|wow/i.test(element.getAttributeNames().join() + element.className);
}
