// Puts a grid's cells together as the rows of a table: in the order in which they are drawn, whatever their order in
// the page, and from as many views along its width as it takes to see them all.

import { idOf, parentOf } from "./dom";
import type { Piece } from "./grid-cells";
import { type Assembled, BLOCK, type Copy, type Item, type Open, textIn } from "./items";

interface Cell {
  element: Element;
  items: Item[];
  text: string;
  box: DOMRect;
  /** From the grid's left edge, when it is not scrolled. */
  x: number;
  index: number | null;
  isHeader: boolean;
  /** Which of the views along the grid's width it was seen in. */
  view: number;
}

interface Row {
  open: Open;
  /** Rows that stay in place as the others scroll are the head and the foot. */
  zone: Zone;
  index: number | null;
  top: number;
  bottom: number;
  cells: Cell[];
}

export type Zone = "head" | "body" | "foot";
export interface GridRow extends Assembled {
  zone: Zone;
  index: number | null;
}

const ZONES: Zone[] = ["head", "body", "foot"];
/** Added to a cell's place, puts it after all that are really in the row. */
const BEYOND = 1e7;
/** Edges this near to each other belong to one column. */
const NEAR = 3;
/** Cells that are scattered rather than in columns must not make a table as wide as they are many. */
const MOST_COLUMNS = 1000;

export class GridRows {
  private readonly rows = new Map<string, Row>();
  private views = 0;
  /** Some row is made of several pieces, so the order of its cells in the page means nothing. */
  private isMerged = false;

  constructor(private readonly root: Element) {}

  /** Adds what is drawn now, with the grid scrolled sideways by `scrolled`. */
  add(pieces: Piece[], copy: Copy, open: (row: Element) => Open, scrolled = 0): this {
    this.views += 1;
    const holders = new Holders(this.root);
    const anyScrolls = pieces.some(({ cells: [first] }) => first && holders.scrolls(first));
    const frame = this.root.getBoundingClientRect();
    for (const piece of pieces) {
      const own = piece.row?.getBoundingClientRect();
      // Columns that are pinned on the right lie over others, and come after them all.
      const isLast = own && own.left > frame.left + frame.width / 2 && Math.abs(frame.right - own.right) < 20;
      const cells = piece.cells.flatMap((element) =>
        cellOf(element, copy(element), isLast ? BEYOND : scrolled, this.views),
      );
      const [first] = cells;
      if (!first) continue;
      // Cells that wrap onto a further line of their row come after those of the first.
      for (const cell of cells)
        if (first.box.height > 0 && cell.box.top >= first.box.bottom - 1) cell.x += BEYOND * 2;
      const { top, bottom } = own?.height ? own : cells.reduce(lowest, first).box;
      const isHeader = cells.filter((cell) => cell.isHeader).length * 2 > cells.length;
      const stays = holders.sticks(first.element) || (anyScrolls && !holders.scrolls(first.element));
      const end = top - frame.top < frame.bottom - bottom ? "head" : "foot";
      const zone = isHeader ? "head" : stays ? end : "body";
      const index = numberIn(piece.row ?? first.element, "aria-rowindex");
      const key = [
        zone,
        Math.round(isHeader ? bottom : top),
        bottom > top ? index : (index ?? idOf(piece.row ?? this.root)),
      ].join();
      const opening: Open = piece.row ? open(piece.row) : [0, "tr", BLOCK, [], []];
      const row = this.rows.get(key) ?? { open: opening, zone, index, top, bottom, cells: [] };
      this.rows.set(key, row);
      this.isMerged ||= row.cells.length > 0;
      if (row.cells.length === 0) row.cells = cells;
      else for (const cell of cells) merge(row, cell, cell.box.left > frame.left + frame.width / 2);
    }
    return this;
  }

  /** `isInView` is asked about a row's top and bottom. */
  finish(isInView: (top: number, bottom: number) => boolean = () => true): GridRow[] {
    let rows = Array.from(this.rows.values());
    rows.sort(
      (a, b) =>
        ZONES.indexOf(a.zone) - ZONES.indexOf(b.zone) || a.top - b.top || (a.index ?? 0) - (b.index ?? 0),
    );
    if (this.views > 1) for (const row of rows) row.cells = row.cells.filter((cell) => !isSpacer(cell, row));
    // Nothing tells where the cells of a blank row belong.
    for (const row of rows) if (row.cells.every(({ items }) => !items.some(isContent))) row.cells = [];
    // A row that is pinned to the top may be drawn among the others too.
    const numbered = new Map(
      rows.flatMap((row) => (row.zone === "body" && row.index !== null ? [[row.index, row]] : [])),
    );
    rows = rows.filter((row) => row.zone === "body" || !isCopy(row, numbered.get(row.index ?? -1)));
    if (this.views > 1) rows = keptInStep(rows, isInView);
    if (getComputedStyle(this.root).direction === "rtl")
      for (const row of rows) for (const cell of row.cells) cell.x = -cell.x - cell.box.width;
    const columnOf = columnsOf(rows, this.isMerged || rows.some(({ open }) => open[0] === 0));
    const above: (Cell | undefined)[] = [];
    return rows.map((row) => {
      const placed = row.cells.map((cell, at) => ({ cell, column: columnOf(cell, at) }));
      placed.sort((a, b) => a.column - b.column);
      const items: Item[] = [[row.open[0], "tr", BLOCK, row.open[3], row.open[4]]];
      let next = 0;
      for (const { cell, column } of placed) {
        // What is missing before this cell is either empty, or a cell of the row above that reaches down.
        for (; next < column; next++) {
          const over = above[next];
          items.push(...(over && over.box.bottom > row.top + NEAR ? over.items : EMPTY));
        }
        for (const item of cell.items) items.push(item);
        if (row.zone === "body") above[column] = cell;
        next += 1;
      }
      items.push(0);
      const text = row.cells
        .map((cell) => cell.text)
        .join(" ")
        .trim();
      return {
        items,
        text,
        top: row.top,
        bottom: row.bottom,
        zone: row.zone,
        index: row.index,
      };
    });
  }
}

export function asTable([id, , , place, attributes]: Open, rows: GridRow[]): Item[] {
  return [[id, "table", BLOCK, place, attributes], ...rows.flatMap(({ items }) => items), 0];
}

const EMPTY: Item[] = [[0, "td", BLOCK, [], []], 0];

function cellOf(element: Element, items: Item[], scrolled: number, view: number): Cell[] {
  const [open] = items;
  if (typeof open !== "object") return [];
  const isHeader =
    element.role === "columnheader" || (element.localName === "th" && element.role !== "rowheader");
  // Spans become empty and repeated cells, since a row that a cell spans may not have been drawn with it.
  const attributes = open[4].map((name, at) =>
    at % 2 === 0 && /^(col|row)span$/.test(name) ? `data-${name}` : name,
  );
  items[0] = [open[0], isHeader ? "th" : "td", BLOCK, open[3], attributes];
  const box = element.getBoundingClientRect();
  const index = numberIn(element, "aria-colindex");
  return [{ element, items, text: textIn(items).trim(), box, x: box.left + scrolled, index, isHeader, view }];
}

/** A cell that is seen again replaces an empty one, and is otherwise known already. */
function merge(row: Row, cell: Cell, isOnTheRight: boolean): void {
  const isPinned = (old: Cell) =>
    old.element === cell.element &&
    old.index === cell.index &&
    old.text === cell.text &&
    Math.abs(old.box.left - cell.box.left) < 1;
  // Between two views a value may have changed, but within one, another text is another cell.
  const isInPlace = (old: Cell) =>
    Math.abs(old.x - cell.x) < NEAR &&
    Math.abs(old.box.width - cell.box.width) < NEAR &&
    (old.text === cell.text ||
      (old.index === cell.index && (old.view !== cell.view || !old.text || !cell.text)));
  const isNumbered = (old: Cell) =>
    old.index !== null && old.index === cell.index && (old.text === cell.text || !old.text || !cell.text);
  const known = row.cells.find(isPinned) ?? row.cells.find((old) => isInPlace(old) || isNumbered(old));
  if (!known) row.cells.push(cell);
  else if (isPinned(known) ? isOnTheRight : !known.items.some(isContent) && cell.items.some(isContent))
    Object.assign(known, cell);
}

/** Out of view, a row may not have followed the others sideways. It is left for a later view, with all beyond it. */
function keptInStep(rows: Row[], isInView: (top: number, bottom: number) => boolean): Row[] {
  const body = rows.filter(({ zone }) => zone === "body");
  const shown = body.filter(({ top, bottom }) => bottom === top || isInView(top, bottom));
  const columnsIn = ({ cells }: Row) =>
    cells
      .map(({ index, x }) => index ?? Math.round(x))
      .sort()
      .join();
  const usual = new Set(shown.map(columnsIn));
  const isAstray = (row: Row) => row.cells.length > 0 && !usual.has(columnsIn(row));
  const first = shown[0]?.top ?? 0;
  const above = body.findLast((row) => row.top < first && isAstray(row))?.top ?? -Infinity;
  const below = body.find((row) => row.top > first && isAstray(row))?.top ?? Infinity;
  return rows.filter(({ zone, top }) => zone !== "body" || (top > above && top < below));
}

/** It kept the room of columns that were not drawn, and that have been seen since. */
function isSpacer(cell: Cell, row: Row): boolean {
  if (cell.items.some(isContent)) return false;
  const isOver = ({ x, text }: Cell) => text && x > cell.x - NEAR && x < cell.x + cell.box.width - NEAR;
  return (cell.box.width === 0 && cell.box.height > 0) || row.cells.some(isOver);
}

/** Columns go by their numbers, or by their order if all rows are alike, or else by where they stand. */
function columnsOf(all: Row[], isMerged: boolean): (cell: Cell, at: number) => number {
  const rows = all.filter(({ cells }) => cells.length > 0);
  const cells = rows.flatMap((row) => row.cells);
  const isNumbered = rows.every(
    (row) => new Set(row.cells.flatMap(({ index }) => index ?? [])).size === row.cells.length,
  );
  const isEven = rows.every((row) => row.cells.length === rows[0]?.cells.length);
  if (!isNumbered && isEven && !isMerged) return (_, at) => at;
  const keyOf = (cell: Cell) => (isNumbered ? (cell.index ?? 0) : cell.x);
  const columns = new Map<number, number>();
  let [count, last] = [-1, -Infinity];
  for (const key of Array.from(new Set(cells.map(keyOf))).sort((a, b) => a - b)) {
    if (isNumbered || key - last >= NEAR) [count, last] = [count + 1, key];
    columns.set(key, count);
  }
  if (isEven && count >= (rows[0]?.cells.length ?? 0)) {
    // Headings are sometimes set a little aside from their columns.
    for (const row of rows) row.cells.sort((a, b) => keyOf(a) - keyOf(b));
    return (_, at) => at;
  }
  return count > MOST_COLUMNS ? (_, at) => at : (cell) => columns.get(keyOf(cell)) ?? 0;
}

function isCopy({ cells }: Row, original: Row | undefined): boolean {
  return (
    original !== undefined && cells.every(({ text }) => original.cells.some((cell) => cell.text === text))
  );
}

function isContent(item: Item): boolean {
  return typeof item === "string"
    ? /\S/.test(item)
    : item !== 0 && /^(img|svg|input|select|textarea)$/.test(item[1]);
}

function lowest(one: Cell, other: Cell): Cell {
  return other.box.height > 0 && other.box.height < one.box.height ? other : one;
}

function numberIn(element: Element, attribute: string): number | null {
  const number = Number.parseInt(element.getAttribute(attribute) ?? "", 10);
  return Number.isNaN(number) ? null : number;
}

/** What the elements between a cell and its grid do to it. Each is asked once. */
class Holders {
  private readonly known = new Map<Element, { scrolls: boolean; sticks: boolean }>();

  constructor(private readonly root: Element) {}

  scrolls(cell: Element): boolean {
    return this.of(parentOf(cell)).scrolls;
  }

  sticks(cell: Element): boolean {
    return this.of(cell).sticks;
  }

  private of(element: Element | null): { scrolls: boolean; sticks: boolean } {
    if (!element) return { scrolls: false, sticks: false };
    let found = this.known.get(element);
    if (!found) {
      const outer = this.of(element === this.root ? null : parentOf(element));
      const { position, top, bottom, overflowY } = getComputedStyle(element);
      const { clientHeight, scrollHeight } = element;
      const scrolls = overflowY !== "visible" && clientHeight > 40 && scrollHeight > clientHeight + 20;
      // Some grids draw all their rows on one sticky sheet.
      const sticks = position === "sticky" && (top !== "auto" || bottom !== "auto") && clientHeight < 200;
      found = { scrolls: outer.scrolls || scrolls, sticks: outer.sticks || sticks };
      this.known.set(element, found);
    }
    return found;
  }
}
