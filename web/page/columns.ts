// Gathering along the width of a grid that draws only the columns in view.

import { nextFrame, textsIn } from "./dom";
import { GridRows } from "./grid";
import { piecesOf } from "./grid-cells";
import type { Watch } from "./load-state";
import type { Track } from "./track";
import type { Walker } from "./walker";

/** The share of the view to move by. The rest may lie under pinned columns. */
const STEP = 0.6;
/** How long a grid may take to draw what has been scrolled to. */
const MOST_FRAMES = 25;
const MOST_STOPS = 400;

/** Whether scrolling sideways changes the text of `list`. It leaves the track at its start. */
export async function hasVirtualColumns(list: Element, across: Track, watch: Watch): Promise<boolean> {
  const { extent, view } = across.position();
  const texts: string[] = [];
  for (const offset of [extent - view, 0]) {
    await show(offset, list, across, watch);
    texts.push(Array.from(textsIn(list), ({ data }) => data).join());
  }
  return texts[0] !== texts[1];
}

/** The rows that are drawn, with the cells of every column. */
export async function sweepColumns(
  grid: Element,
  across: Track,
  watch: Watch,
  walker: Walker,
): Promise<GridRows> {
  const rows = new GridRows(grid);
  for (let stop = 0, offset = 0; stop < MOST_STOPS; stop++) {
    await show(offset, grid, across, watch);
    const now = across.position();
    walker.forget();
    rows.add(piecesOf(grid), walker.copy, walker.open, now.offset);
    if (now.offset + now.view >= now.extent - 2 || now.offset < offset - 2) break;
    offset = Math.min(now.offset + now.view * STEP, now.extent - now.view);
  }
  return rows;
}

/** Waits until cells fill the view and the page has come to rest, or until it plainly draws no more. */
async function show(offset: number, grid: Element, across: Track, watch: Watch): Promise<void> {
  if (Math.abs(across.position().offset - offset) < 1) return;
  // The fallback of a canvas has no boxes to go by, and is written only once the scrolling has stopped.
  const fallback = grid.closest("canvas") && grid.textContent;
  await across.scrollTo(offset);
  for (let frame = 0, quiet = 0; frame < MOST_FRAMES; frame++) {
    watch.flush();
    const { changes } = watch;
    await nextFrame();
    watch.flush();
    quiet = watch.changes === changes ? quiet + 1 : 0;
    if (
      fallback
        ? grid.textContent !== fallback
        : quiet > 8 || ((quiet > 0 || frame > 2) && isFilled(grid, across))
    )
      return;
  }
}

/** Whether, in the rows below the header, nothing wider than a border is bare. */
function isFilled(grid: Element, across: Track): boolean {
  const { offset, view } = across.position();
  const cells = piecesOf(grid).flatMap(({ cells }) => cells.filter(({ role }) => role !== "columnheader"));
  const spans = cells.map((cell) => across.spanOf(cell)).sort((a, b) => a[0] - b[0]);
  const reached = spans.reduce((end, span) => (span[0] <= end + 20 ? Math.max(end, span[1]) : end), offset);
  return reached >= offset + view - 20;
}
