// Reporting the rows that a virtualised list has drawn.

import { elementsOf, idOf, textOf } from "./dom";
import { editorOf, linesOf } from "./editors";
import { type GridRow, GridRows, type Zone } from "./grid";
import { isGrid, piecesOf } from "./grid-cells";
import type { Assembled, Item } from "./items";
import { saysLoading } from "./load-state";
import type { Rows as Answer } from "./messages";
import { isMoreLabel } from "./more-labels";
import type { Track } from "./track";
import type { Walker } from "./walker";

type Rows = Omit<Answer, "changes" | "wide">;
type Span = [start: number, end: number];

interface Row {
  span: Span;
  /** A placeholder is `coming`, and a `blank` one may be. */
  state: "drawn" | "coming" | "blank" | "button";
  items(): Item[];
}

/** The finished rows in and near the view, in the order in which they are drawn. `swept` has a grid's cells from its whole width. */
export function rowsOf(list: Element, track: Track, walker: Walker, swept?: GridRows): Rows {
  const editor = editorOf(list);
  if (editor) {
    const lines = linesOf(editor, walker.copy).map((line) => placed(line, track, "drawn"));
    const seen = report(lines, track, walker);
    // Many lines are alike, so it takes several to line two views up. Room after the last line is usual.
    return { ...seen, ...NO_FRAME, next: seen.next - seen.position.view / 5, short: false };
  }
  if (isGrid(list)) return gridRows(list, track, walker, swept);
  const elements = elementsOf(list).map((row) => ({ row, span: track.spanOf(row) }));
  elements.sort((a, b) => a.span[0] - b.span[0]);
  const rows = elements.map(({ row, span }): Row => {
    return {
      span,
      get state() {
        return stateOf(textOf(row), row);
      },
      items: () => walker.copy(row),
    };
  });
  const { offset, view } = track.position();
  const last = elements.findLast(({ span: [start, end] }) => end > start && start < offset + 3 * view);
  const short =
    last !== undefined &&
    getComputedStyle(last.row).position === "absolute" &&
    track.spanOf(list)[1] - last.span[1] > Math.max(50, (last.span[1] - last.span[0]) * 2);
  return { ...report(rows, track, walker), ...NO_FRAME, short };
}

const NO_FRAME = { head: [], foot: [], total: null };

function gridRows(grid: Element, track: Track, walker: Walker, swept?: GridRows): Rows {
  const { offset, view, extent } = track.position();
  const isInView = (top: number, bottom: number) =>
    track.offsetOf(bottom) > offset && track.offsetOf(top) < offset + view;
  const all = (swept ?? new GridRows(grid).add(piecesOf(grid), walker.copy, walker.open)).finish(isInView);
  const [head = [], body = [], foot = []] = ZONES.map((zone) => all.filter((row) => row.zone === zone));
  // The fallback of a canvas has no boxes, so its rows are taken to share the length evenly.
  const height = extent / Number(grid.ariaRowCount);
  const boxed = (row: GridRow): GridRow => {
    if (row.bottom > row.top || row.index === null || !(height > 0)) return row;
    const top = (row.index - 1) * height - track.offsetOf(0);
    return { ...row, top, bottom: top + height };
  };
  const rows = body.map((row) =>
    placed(boxed(row), track, row.items.some(isPicture) ? "drawn" : stateOf(row.text)),
  );
  const seen = report(rows, track, walker);
  const covered = head.reduce(
    (most, row) => Math.max(most, track.offsetOf(boxed(row).bottom) - offset),
    height || 0,
  );
  const count = Number(grid.ariaRowCount) - head.length - foot.length;
  return {
    ...seen,
    next: seen.next - Math.min(covered, view / 2),
    head: head.flatMap(({ items }) => items),
    foot: foot.flatMap(({ items }) => items),
    total: Number.isSafeInteger(count) && count > 0 ? count : null,
    short: false,
  };
}

const ZONES: Zone[] = ["head", "body", "foot"];

function report(all: Row[], track: Track, walker: Walker): Omit<Rows, "short" | keyof typeof NO_FRAME> {
  const position = track.position();
  const { offset, view, extent } = position;
  const near = all.filter(
    ({ span: [start, end] }) => end > start && end > offset - view && start < offset + 3 * view,
  );
  const items: Item[] = [];
  let [next, reached, waiting] = [offset, offset, false];
  for (const row of near) {
    const { span, state } = row;
    const inView = span[1] > offset && span[0] < offset + view;
    if (state === "coming") {
      waiting ||= inView && span[1] < extent - view;
      if (span[0] >= offset + view) break;
    } else if (state === "drawn") {
      const own = row.items();
      // A script's loop comes back to the row by this.
      if (typeof own[0] === "object") own[0][4].push(":at", `${idOf(track.element)} ${Math.round(span[0])}`);
      if (own.length > 0) [next, reached] = [Math.max(next, span[0]), Math.max(reached, span[1])];
      for (const item of own) items.push(item);
    } else if (state === "blank" && inView && span[1] - span[0] > 12 && row !== near.at(-1)) {
      waiting ||= span[0] > offset;
    }
  }
  // No later view makes up for rows that are missing from the last.
  const slack = offset + view >= extent - 2 ? 8 : 80;
  const filled = !waiting && reached >= offset + view - slack;
  return { items, frames: walker.tree.frames, position, next, filled, waiting };
}

function stateOf(text: string, row?: Element): Row["state"] {
  if (saysLoading(text) || /^(…|\.\.\.)$/.test(text) || row?.ariaBusy === "true") return "coming";
  if (isMoreLabel(text)) return "button";
  return text || row?.querySelector("img") ? "drawn" : "blank";
}

function isPicture(item: Item): boolean {
  return typeof item === "object" && item[1] === "img";
}

/** Gives a row its place along the track, by which views are lined up. */
function placed({ items, top, bottom }: Assembled, track: Track, state: Row["state"]): Row {
  const [span, open]: [Span, Item | undefined] = [[track.offsetOf(top), track.offsetOf(bottom)], items[0]];
  if (typeof open === "object")
    open[3] = [open[3][0] ?? 0, span[0], open[3][2] ?? 0, bottom - top].map(Math.round);
  return { span, state, items: () => items };
}
