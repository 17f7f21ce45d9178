// The moves that gathering is made of. Rust chooses among them.

import { hasVirtualColumns, sweepColumns } from "./columns";
import { idOf, nextFrame } from "./dom";
import { editorAround, editorOf, modelOf } from "./editors";
import { frameElement } from "./frames";
import { gridAround, isGrid, noteGrid } from "./grid-cells";
import { type List, ListFinder } from "./lists";
import type { Watch } from "./load-state";
import type { Rows, Sample, Track as TrackState } from "./messages";
import { MoreButtons } from "./more";
import { tell } from "./probe-link";
import { rowsOf } from "./rows";
import { textsInView } from "./samples";
import type { Scope } from "./scope";
import { findScrollers, sidewaysTrackOf, trackAcross } from "./scrollers";
import { Track, trackOf, windowScroller } from "./track";
import { noteIfRevealed } from "./visibility";
import { Walker } from "./walker";

const REVEAL_FRAMES = 15;

export class Gathering {
  readonly more = new MoreButtons();
  private readonly tracks: Track[] = [];
  /** The sideways tracks of scrollers that are gathered downwards. */
  private readonly across: Track[] = [];
  private readonly finders = new Map<Track, ListFinder>();
  /** Tracks that have nothing to give. */
  private readonly idle = new Set<Track>();
  private readonly visited = new WeakSet<Element>();
  private stubborn = 0;

  constructor(
    private readonly watch: Watch,
    private readonly scope?: Scope,
  ) {}

  newWalker(): Walker {
    return new Walker(this.scope?.queries);
  }

  /** A script presses its own buttons. */
  get presses(): boolean {
    return !this.scope;
  }

  /** Tracks keep their numbers; a later survey adds those that have appeared. */
  survey(): TrackState[] {
    const all = [new Track(windowScroller(), false), ...findScrollers()];
    for (const found of all) {
      const isNew = !this.tracks.some((track) => track.element === found.element);
      if (!isNew) continue;
      this.tracks.push(found);
      if (this.scope?.needs(found, all) === false || (!found.isWindow && hasModel(found.region)))
        this.idle.add(found);
    }
    return this.tracks.flatMap((track, index) => (this.idle.has(track) ? [] : this.state(index)));
  }

  state(index: number): TrackState {
    const track = this.track(index);
    this.watch.flush();
    const finder = this.finders.get(track);
    const current = finder?.current();
    // Pinned columns have a scroller of their own, which only follows the grid's.
    const isPinned =
      !current && !track.isWindow && this.isGatheredElsewhere(gridAround(track.element), track);
    return {
      ...track.position(),
      track: index,
      sideways: track.sideways,
      element: idOf(track.element),
      feed: track.feed() !== null,
      hollow: !isPinned && track.isHollow(),
      wide: !isPinned && this.sidewaysOf(track) !== null,
      loses: !isPinned && finder?.hasAny === true,
      redraws: finder?.redraws ?? false,
      list: current?.find() ? current.ids() : null,
      lists: finder?.lists.map((list) => list.ids()) ?? [],
    };
  }

  /** Leaves the track's current list, for any other that has shown itself meanwhile. */
  nextList(index: number): TrackState {
    this.finders.get(this.track(index))?.setAside();
    return this.state(index);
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
    if (extent <= view + 20) {
      const across = this.sidewaysOf(track);
      return across?.scrollTo(across.position().offset > 0 ? 0 : across.position().extent);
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

  /** The rows of the current list, after scrolling to `offset` if one is given. */
  async rows(index: number, offset: number | null): Promise<Rows | null> {
    const track = this.track(index);
    if (offset !== null) {
      tell("mark");
      await track.scrollTo(offset);
    }
    await nextFrame();
    const list = this.finders.get(track)?.current();
    if (list && list.across === undefined) await this.tryAcross(list, track);
    const element = list?.find();
    this.watch.flush();
    return element
      ? { ...rowsOf(element, track, this.newWalker()), wide: !!list?.across, changes: this.watch.changes }
      : null;
  }

  /** The same rows, with all their columns. */
  async wholeRows(index: number): Promise<Rows | null> {
    const track = this.track(index);
    const list = this.finders.get(track)?.current();
    const grid = list?.find();
    if (!grid || !list?.across) return null;
    const walker = this.newWalker();
    const swept = await sweepColumns(grid, list.across, this.watch, walker);
    this.watch.flush();
    return { ...rowsOf(grid, track, walker, swept), wide: true, changes: this.watch.changes };
  }

  /** Goes to a share of the way along both axes, and says what is to be seen there. */
  async sample(index: number, share: number): Promise<Sample> {
    const track = await this.begin(index);
    for (const axis of [this.sidewaysOf(track), track]) {
      const { extent = 0, view = 0 } = axis?.position() ?? {};
      await axis?.scrollTo((extent - view) * share);
    }
    await nextFrame();
    return { texts: textsInView(track, new Walker()), position: track.position() };
  }

  /** Shows each place that may fill or fade in once it is in view. Returns whether all were reached in time. */
  async sweep(vacant: Element[], faded: Element[], milliseconds: number): Promise<boolean> {
    if (this.scope) return true;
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

  async restore(): Promise<void> {
    this.more.stop();
    await Promise.all([...this.across, ...this.tracks].map((track) => track.restore()));
  }

  /** A list whose columns come and go is a grid from now on. */
  private async tryAcross(list: List, down: Track): Promise<void> {
    const element = list.find();
    const found = element && !down.sideways && !editorOf(element) ? trackAcross(element, down) : null;
    const across = found && this.keepAcross(found);
    list.across = element && across && (await hasVirtualColumns(element, across, this.watch)) ? across : null;
    if (!element || !list.across || isGrid(element)) return;
    list.adopt(element.closest("table") ?? element);
    noteGrid(element.closest("table") ?? element);
  }

  /** Whether another track has been through this list, and not only along its width. */
  private isGatheredElsewhere(list: Element | null, by: Track): boolean {
    return Array.from(this.finders).some(([track, { lists }]) => {
      const { extent, view } = track.position();
      return track !== by && extent > view + 20 && lists.some((other) => list && other.find() === list);
    });
  }

  private sidewaysOf(track: Track): Track | null {
    const found = track.sideways || track.isWindow ? null : sidewaysTrackOf(track.element);
    return found && this.keepAcross(found);
  }

  private keepAcross(found: Track): Track {
    const known = this.across.find(({ element }) => element === found.element);
    if (!known) this.across.push(found);
    return known ?? found;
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
    const finder =
      this.finders.get(track) ??
      new ListFinder(track, (list) => hasModel(list) || this.isGatheredElsewhere(list, track));
    this.finders.set(track, finder);
    this.watch.onChange = (records) => finder.note(records);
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

/** An editor that gives its text need not be scrolled. */
function hasModel(element: Element): boolean {
  const editor = editorAround(element);
  return editor !== undefined && modelOf(editor, new Walker().copy) !== null;
}

function isWellInView(element: Element): boolean {
  const { top } = element.getBoundingClientRect();
  return top >= 0 && top < innerHeight * 0.8;
}

function looksAnimated(element: Element): boolean {
  const moves = getComputedStyle(element).transitionDuration !== "0s";
  return moves || /reveal|fade|anim|aos|wow/i.test(element.getAttributeNames().join() + element.className);
}
