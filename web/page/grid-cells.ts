// Which elements are grids, and which are their rows and cells.

import { ancestorsOf, elementsOf, queryAll, textOf } from "./dom";

/** A row's cells in one container. A row with pinned columns may be drawn in several. */
export interface Piece {
  row: Element | null;
  cells: Element[];
}

const GRIDS = "[role=grid],[role=treegrid],[role=table]";
const CELLS = "[role=gridcell],[role=cell],[role=columnheader],[role=rowheader]";
/** Grids that have shown themselves by their layout, or tables that hold only some of their cells. */
const noted = new WeakSet<Element>();

/** Grids that are only the pinned columns of a larger one, or the rest of it. */
const parts = new WeakSet<Element>();

/** Grids of one height that lie over each other are one. */
export function noteSplitGrids(roots: ParentNode[]): void {
  for (const grid of queryAll(GRIDS, roots)) {
    const [next, box] = [grid.nextElementSibling, grid.getBoundingClientRect()];
    if (!next?.matches(GRIDS) || !grid.parentElement || box.height === 0) continue;
    const { top, bottom, left, right } = next.getBoundingClientRect();
    if (
      Math.abs(top - box.top) > 1 ||
      Math.abs(bottom - box.bottom) > 20 ||
      left > box.right - 2 ||
      right < box.left + 2
    )
      continue;
    parts.add(grid).add(next);
    noted.add(grid.parentElement);
  }
}

export function noteGrid(root: Element): void {
  noted.add(root);
}

/** An ordinary `table` needs no assembling, whatever its role. */
export function isGrid(element: Element): boolean {
  return noted.has(element) || (element.localName !== "table" && hasGridRole(element));
}

/** The grid that `element` is a part of, unless it has a single column and is therefore a list. */
export function gridAround(element: Element): Element | null {
  const root = [element, ...ancestorsOf(element)].find((one) => noted.has(one) || hasGridRole(one));
  return root && hasColumns(piecesOf(root)) ? root : null;
}

/** Cards have cells too, but one above the other. */
export function hasColumns(pieces: Piece[]): boolean {
  const isRow = ({ cells }: Piece) => {
    const boxes = cells.slice(0, 4).map((cell) => cell.getBoundingClientRect());
    return (
      boxes.length > 1 &&
      boxes.some(({ left, height }) => height === 0 || Math.abs(left - (boxes[0]?.left ?? 0)) > 3)
    );
  };
  return pieces.filter(({ row }) => row === null).length > 1 || pieces.some(isRow);
}

export function piecesOf(root: Element): Piece[] {
  const pieces: Piece[] = [];
  const stack = elementsOf(root).map((element) => ({ element, piece: null as Piece | null }));
  stack.reverse();
  for (let next = stack.pop(); next; next = stack.pop()) {
    let { element, piece } = next;
    if (isCell(element)) {
      if (piece) piece.cells.push(element);
      else pieces.push({ row: null, cells: [element] });
    } else if (!hasGridRole(element) && element.localName !== "svg") {
      if (element.role === "row" || element.localName === "tr") {
        piece = { row: element, cells: [] };
        pieces.push(piece);
      }
      for (const child of elementsOf(element).reverse()) stack.push({ element: child, piece });
    }
  }
  if (pieces.length === 0) return piecesByLayout(root);
  for (const piece of pieces)
    if (piece.row && piece.cells.length === 0 && textOf(piece.row) && !piece.row.querySelector(CELLS))
      piece.cells = sideBySide(piece.row);
  return pieces.filter(({ cells }) => cells.length > 0);
}

/** A table that is only a header may stand over rows that are made of plain boxes. Notes their holder as a grid. */
export function noteBodyBelow(table: Element): void {
  const titles = table.querySelector("td") ? [] : Array.from(table.querySelectorAll("tr:last-child > th"));
  const lefts = titles.filter(textOf).map((title) => title.getBoundingClientRect().left);
  const holder = [table, ...ancestorsOf(table)].slice(0, 3).find((one) => one.nextElementSibling);
  let body = lefts.length > 1 ? holder?.nextElementSibling : null;
  for (; body && body.localName !== "table"; body = elementsOf(body).find(textOf)) {
    const row = elementsOf(body).find(textOf);
    const starts = row ? elementsOf(row).map((cell) => cell.getBoundingClientRect().left) : [];
    if (lefts.every((left) => starts.some((start) => Math.abs(start - left) < 3))) {
      noted.add(body);
      return;
    }
  }
}

function hasGridRole(element: Element): boolean {
  const { role } = element;
  return (role === "grid" || role === "treegrid" || role === "table") && !parts.has(element);
}

/** The heading of a group of columns may hold the headings under it. */
function isCell(element: Element): boolean {
  if (!element.matches(`td,th,${CELLS}`)) return false;
  return !element.querySelector(CELLS) || element.querySelector(`table,${GRIDS}`) !== null;
}

/** Without roles, the children are the cells if they stand side by side, and otherwise the rows. */
function piecesByLayout(root: Element): Piece[] {
  const children = elementsOf(root);
  const tops = new Set(children.map((child) => child.getBoundingClientRect().top));
  if (tops.size * 2 <= children.length) return children.map((cell) => ({ row: null, cells: [cell] }));
  return children.map((row) => ({ row, cells: sideBySide(row) }));
}

function sideBySide(row: Element): Element[] {
  let cells = elementsOf(row);
  while (cells.length === 1 && cells[0]) cells = elementsOf(cells[0]);
  const isAll = cells.map(textOf).join("").replaceAll(" ", "") === textOf(row).replaceAll(" ", "");
  return cells.length > 1 && isAll ? cells : [row];
}
