// Gathering for a script's step, which is about some elements and not about the whole page.

import { ancestorsOf, idOf, isWithin, nextFrame } from "./dom";
import { editorAround, hasEditor } from "./editors";
import type { Position, Query } from "./messages";
import { tell } from "./probe-link";
import { findScrollers } from "./scrollers";
import { Track, trackOf, windowScroller } from "./track";

export class Scope {
  private constructor(
    private readonly holder: Element,
    readonly queries: Query[],
  ) {}

  /** The smallest part of the page that holds all of `elements`, unless it plainly has nothing more to give. */
  static of(elements: Element[], queries: Query[]): Scope | null {
    const [first] = elements;
    const holder =
      first &&
      [first, ...ancestorsOf(first)].find((one) => elements.every((element) => isWithin(element, one)));
    if (!holder) return null;
    const scope = new Scope(holder, queries);
    const tracks = [new Track(windowScroller(), false), ...findScrollers()];
    return hasEditor(holder) || tracks.some((track) => scope.needs(track, tracks)) ? scope : null;
  }

  /** Whether scrolling `track` may bring more of it: the track is inside it, or it is what fills the track. */
  needs(track: Track, all: Track[]): boolean {
    const { holder } = this;
    if (!track.isWindow && isWithin(track.element, holder)) return true;
    const isAround =
      track === trackOf(holder, all) || (track.region !== track.element && isWithin(holder, track.region));
    const { extent, view } = track.position();
    if (!isAround || (track.isWindow && extent <= view + 20)) return false;
    const [feed, [start, end]] = [track.feed(), track.spanOf(holder)];
    if (feed && isWithin(feed, holder)) return true;
    return (
      editorAround(holder)?.lines === holder ||
      (end - start >= view * 0.8 && (!track.isWindow || track.isHollow()))
    );
  }
}

/** Brings a gathered row into view, and returns where the scroller then stands. The page may have been loaded again since. */
export async function showRow(scroller: number, offset: number): Promise<Position | null> {
  const tracks = [...findScrollers(), new Track(windowScroller(), false)];
  const track =
    tracks.find(({ element }) => idOf(element) === scroller) ?? tracks.find((one) => one.isHollow());
  tell("mark");
  await track?.scrollTo(offset - track.position().view / 3);
  await nextFrame();
  return track?.position() ?? null;
}
