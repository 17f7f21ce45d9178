// Finding what scrolls.

import { ancestorsOf, elementsOf, queryAll, textOf, textsIn } from "./dom";
import { BOUNDLESS, DrawnTrack } from "./drawn-track";
import { gridAround, piecesOf } from "./grid-cells";
import { boxOf, isDrawnScrollbar, SHORTEST, scrollbarOf, THICKEST } from "./scrollbars";
import { Track, windowScroller } from "./track";

/** With less in it, a box is no list, and the wheel may mean something else there. */
const FEWEST_TEXTS = 4;

/** Every element that a person could scroll through a fair amount of content, the largest first. */
export function findScrollers(): Track[] {
  const found = new Map<Element, Track>();
  for (const element of queryAll("*")) {
    if (isTooSmall(element)) continue;
    const track = drawnTrackBy(element) ?? nativeTrackOf(element) ?? bareScrollbarTrack(element);
    if (!track || (found.has(track.element) && !(track instanceof DrawnTrack))) continue;
    if (track.element.matches("textarea,select,html") || track.element.closest("nav,[role=navigation]"))
      continue;
    if (track.element.matches("pre,code") && (track.sideways || !track.isHollow())) continue;
    if (track.element.checkVisibility({ visibilityProperty: true })) found.set(track.element, track);
  }
  const area = ({ element }: Track) => element.clientWidth * element.clientHeight;
  // A box that cuts off a part of a drawn scroller, such as its line numbers, is moved by that scroller.
  const drawn = Array.from(found.values()).filter((track) => track instanceof DrawnTrack);
  const isFrame = ({ element }: Track) =>
    drawn.some((track) => track.element !== element && element.contains(track.element)) &&
    getComputedStyle(element).overflowY === "hidden";
  const isBare = ({ element }: Track) => element.clientWidth <= THICKEST;
  const boxes = Array.from(found.values()).filter((track) => !isBare(track));
  const isSpare = (bar: Track) => isBare(bar) && boxes.some(({ element }) => bar.region.contains(element));
  return Array.from(found.values())
    .filter((track) => track instanceof DrawnTrack || !(isFrame(track) || isSpare(track)))
    .sort((a, b) => area(b) - area(a));
}

/** What scrolls the rows of `list` sideways, if anything does. */
export function trackAcross(list: Element, down: Track): Track | null {
  const rows = piecesOf(list).flatMap(({ cells }) => cells.slice(-1));
  const holders = new Set([...rows.reverse(), list].flatMap((cell) => Array.from(ancestorsOf(cell))));
  const element = holders.values().find(scrollsSideways);
  return element ? new Track(element, true) : sidewaysTrackOf(down.element);
}

export function sidewaysTrackOf(box: Element): Track | null {
  if (scrollsSideways(box)) return new Track(box, true);
  const bar = scrollbarOf(box, true);
  return bar ? new DrawnTrack(box, true, bar) : null;
}

/** To be a scroller, or a bar with a thumb. Each size is dear to ask for, and most elements need only one. */
function isTooSmall(element: Element): boolean {
  const height = element.clientHeight;
  if (height >= SHORTEST) return false;
  return height > THICKEST || elementsOf(element).length === 0 || element.clientWidth < SHORTEST;
}

function scrollsSideways(element: Element): boolean {
  if (element.scrollWidth <= element.clientWidth + 20 || element.clientWidth < 80) return false;
  return element === windowScroller() || /auto|scroll/.test(getComputedStyle(element).overflowX);
}

function drawnTrackBy(bar: Element): Track | null {
  const isUpright = isDrawnScrollbar(bar, false);
  const box = isUpright || isDrawnScrollbar(bar, true) ? boxOf(bar) : null;
  if (!box || box.clientWidth < 80 || box.clientHeight < 40 || box === windowScroller()) return null;
  // Many such bars only dress up a box that the browser scrolls.
  const isNative = (element: Element) =>
    element.scrollHeight > element.clientHeight + 20 &&
    /auto|scroll/.test(getComputedStyle(element).overflowY);
  if ([box, ...queryAll("div", [box]).slice(0, 20), ...elementsOf(box)].some(isNative)) return null;
  if (textsIn(box).take(FEWEST_TEXTS).toArray().length < FEWEST_TEXTS) return null;
  if (isUpright) return new DrawnTrack(box, false, bar);
  return box.scrollHeight <= box.clientHeight + 20 && gridAround(box) ? new Track(box, false) : null;
}

/** An empty box that is there only for its scrollbar, by which a script moves the rows beside it. */
function bareScrollbarTrack(element: Element): Track | null {
  const { clientWidth, clientHeight } = element;
  if (clientWidth > THICKEST || clientHeight < 80 || element.scrollHeight < clientHeight + 20) return null;
  const isBar = /auto|scroll/.test(getComputedStyle(element).overflowY) && !textOf(element);
  return isBar ? new Track(element, false) : null;
}

function nativeTrackOf(element: Element): Track | null {
  const { clientWidth, clientHeight } = element;
  if (clientHeight < SHORTEST || clientWidth < 80 || element === windowScroller()) return null;
  const tall = element.scrollHeight > clientHeight + 20;
  if (!tall && element.scrollWidth <= clientWidth + 20) return null;
  const style = getComputedStyle(element);
  const overflow = tall ? style.overflowY : style.overflowX;
  if (overflow === "hidden") return isScrolledUnseen(element, tall) ? new Track(element, !tall) : null;
  if (!/auto|scroll/.test(overflow)) return null;
  // A grid is gathered row by row, even if all its rows are in view and only its columns are not.
  if (tall || gridAround(element.querySelector("[role=row]") ?? element)) return new Track(element, false);
  return element.scrollWidth < clientWidth * 2 || element.querySelector("table,pre,math")
    ? null
    : new Track(element, true);
}

/** A box that cuts its content off may still be scrolled by script: it says so, or it keeps room for rows that it lacks. */
function isScrolledUnseen(box: Element, tall: boolean): boolean {
  if (box.scrollWidth >= BOUNDLESS) return false;
  if (/(^|\s)ps(\s|$)|scroll/i.test(box.getAttribute("class") ?? ""))
    return tall || box.scrollWidth >= box.clientWidth * 2;
  if (!tall || box.clientHeight < 150) return false;
  const hasSheet = elementsOf(box).some(
    (child) => child.clientHeight > box.clientHeight * 3 && textOf(child),
  );
  return hasSheet && new Track(box, false).isHollow();
}
