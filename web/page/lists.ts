// Noticing virtualised lists: those whose rows leave the page as it scrolls.

import { ancestorsOf, elementsOf, idOf, isWithin, kindOf, parentOf, textOf, textsIn } from "./dom";
import { editorAround, editorOf, noteIfCode } from "./editors";
import { gridAround, isGrid, noteGrid, piecesOf } from "./grid-cells";
import { saysLoading } from "./load-state";
import { isMoreLabel } from "./more-labels";
import { trackAcross } from "./scrollers";
import type { Track } from "./track";

const MOST_RECORDS = 400;
const MOST_TEXTS = 5000;
/** How many levels of a row may be taken apart one after the other. */
const DEEPEST = 8;

/** An element whose children come and go, or a grid. */
export class List {
  /** The way to the list from above, in case the page rebuilds its container at each scroll. */
  private lineage: { element: Element; kind: string }[] = [];
  /** What scrolls its columns, if they come and go too. Undefined until that has been tried. */
  across: Track | null | undefined;

  constructor(element: Element) {
    this.adopt(element);
  }

  find(): Element | null {
    const at = this.lineage.findIndex(({ element }) => element.isConnected);
    let found = this.lineage[at]?.element;
    for (const { kind } of this.lineage.slice(0, Math.max(0, at)).reverse()) {
      const like = found ? elementsOf(found).filter((child) => kindOf(child) === kind) : [];
      found = like.sort((a, b) => b.childElementCount - a.childElementCount)[0];
    }
    if (found && at > 0) this.adopt(found);
    return found ?? null;
  }

  /** The list's id, and those of its ancestors. */
  ids(): number[] {
    this.find();
    return this.lineage.map(({ element }) => idOf(element));
  }

  adopt(list: Element): void {
    this.lineage = [list, ...ancestorsOf(list)].map((element) => ({ element, kind: kindOf(element) }));
  }
}

/** Collects what one track's content loses while we scroll it, and finds its lists one after the other. */
export class ListFinder {
  readonly lists: List[] = [];
  hasAny = false;
  /** A list in it is drawn afresh now and then, with the same rows, as a table of live figures is. */
  redraws = false;
  /** How often each text occurred before the track was scrolled. */
  private readonly before = new Map<string, number>();
  private readonly losses: { from: Node; removed: Element | null }[] = [];
  private isCurrent = false;

  /** `isHadElsewhere` says of a list that its text is to be had without this track. */
  constructor(
    private readonly track: Track,
    private readonly isHadElsewhere: (list: Element) => boolean,
  ) {
    for (const { data } of textsIn(track.region).take(MOST_TEXTS))
      this.before.set(data, (this.before.get(data) ?? 0) + 1);
  }

  note(records: MutationRecord[]): void {
    const lists = this.lists.map((list) => list.find());
    // A row may be emptied before it is taken out, and then it is the row that was lost.
    const parents = new Map(
      records.flatMap(({ target, removedNodes }) => Array.from(removedNodes, (node) => [node, target])),
    );
    for (const record of records) {
      if (this.losses.length > MOST_RECORDS) return;
      if (lists.some((list) => list?.contains(record.target))) continue;
      if (record.type === "characterData") this.losses.push({ from: record.target, removed: null });
      for (const node of record.removedNodes) {
        const text = node.isConnected || node instanceof Comment ? "" : textOf(node);
        if (!text || saysLoading(text) || isMoreLabel(text)) continue;
        if (node instanceof Element && node.matches("script,style")) continue;
        let [from, removed]: Node[] = [record.target, node];
        for (let turn = 0; from && !from.isConnected && turn < DEEPEST; turn++) {
          removed = from.getRootNode();
          from = parents.get(removed);
        }
        if (from) this.losses.push({ from, removed: removed instanceof Element ? removed : null });
      }
    }
  }

  /** The list that is being gathered, once one has shown itself. */
  current(): List | null {
    let found = this.isCurrent ? null : this.search();
    if (found && this.hasSameRows(found)) [found, this.redraws] = [null, true];
    if (found) this.lists.push(new List(found));
    this.isCurrent ||= found !== null;
    return this.isCurrent ? (this.lists.at(-1) ?? null) : null;
  }

  /** The current list is done. */
  setAside(): void {
    this.isCurrent = false;
  }

  /** A grid or an editor is taken as a whole, whichever of its parts has changed. */
  private search(): Element | null {
    const { region } = this.track;
    const done = this.lists.flatMap((list) => list.find() ?? []);
    const refused = new Set<Element>();
    const isNew = (list: Element) => {
      const isOld = refused.has(list) || done.some((other) => isWithin(list, other) || isWithin(other, list));
      if (isOld || this.isHadElsewhere(list)) refused.add(list);
      return !refused.has(list);
    };
    const evidence = new Map<Element, Map<string, Map<Element, number>>>();
    const holds = new Map<Element, boolean>();
    const holdsRows = (element: Element) => {
      if (!holds.has(element)) holds.set(element, this.holdsRows(element));
      return holds.get(element);
    };
    const [grids, changed] = [new Map<Element, Element | null>(), new Map<Element, number>()];
    const gridOf = (element: Element) => {
      const root = element.closest("[role=grid],[role=treegrid],[role=table]") ?? element;
      if (!grids.has(root)) grids.set(root, gridAround(root));
      return grids.get(root);
    };
    for (const { from, removed } of this.losses.splice(0)) {
      const start = from instanceof Element ? from : from instanceof ShadowRoot ? from.host : parentOf(from);
      if (!start?.isConnected) continue;
      const chain = [start, ...ancestorsOf(start)];
      const within = chain.slice(0, chain.indexOf(region) + 1);
      if (within.length === 0 || within.some((holder) => refused.has(holder))) continue;
      this.hasAny = true;
      const editor = editorAround(start);
      if (editor && !isNew(editor.lines)) continue;
      if (editor) return editor.lines;
      const rebuilt = removed && partsOf(removed) > 2 ? this.rowsBelow(start, removed) : null;
      if (rebuilt && isNew(this.whole(rebuilt))) return this.whole(rebuilt);
      const grid = gridOf(start);
      const at = within.findIndex((holder) => holder === grid || holdsRows(holder));
      const [list, row] = [within[at], within[at - 1] ?? removed];
      // Cells come and go one by one, and a few of them are as much proof as a row.
      if (grid) changed.set(grid, (changed.get(grid) ?? 0) + (removed ? 3 : 1));
      if (grid && (changed.get(grid) ?? 0) >= 6 && isNew(grid)) return this.whole(grid);
      if (!list || !row || elementsOf(list).filter((other) => kindOf(other) === kindOf(row)).length < 2)
        continue;
      const kinds = evidence.get(list) ?? new Map<string, Map<Element, number>>();
      const rows = kinds.get(kindOf(row)) ?? new Map<Element, number>();
      // One row that is gone is proof; one whose text changed may be a clock.
      rows.set(row, row === removed || !textOf(row) ? 3 : 1);
      evidence.set(list, kinds.set(kindOf(row), rows));
      const isProven = Array.from(rows.values()).reduce((a, b) => a + b) >= 3;
      if (isProven && isNew(this.whole(list))) return this.whole(list);
    }
    return null;
  }

  /** Whether scrolling has left the list with the rows that it had, each known by a text of its own. */
  private hasSameRows(list: Element): boolean {
    const { track, before } = this;
    const { extent, view } = track.position();
    if (extent <= view + 20 || editorOf(list) || track.isHollow()) return false;
    // Its columns may still come and go.
    if (isGrid(list) && trackAcross(list, track)) return false;
    const rows = isGrid(list)
      ? piecesOf(list).map(({ row, cells }) => row ?? cells[0] ?? list)
      : elementsOf(list);
    const isOld = (row: Element) => !textOf(row) || textsIn(row).some(({ data }) => before.get(data) === 1);
    const [then, now] = [
      before.values().reduce((a, b) => a + b, 0),
      textsIn(track.region).take(MOST_TEXTS).toArray().length,
    ];
    return Math.abs(now - then) <= then / 50 && rows.every(isOld);
  }

  private whole(list: Element): Element {
    if (this.track.sideways) return list;
    const grid = gridAround(list);
    if (grid) noteGrid(grid);
    return grid ?? noteIfCode(list, this.track.region) ?? list;
  }

  /** The list in the only element of `removed`'s kind, if `removed` was the whole list rather than a row. */
  private rowsBelow(holder: Element, removed: Element): Element | null {
    const like = elementsOf(holder).filter((child) => kindOf(child) === kindOf(removed) && textOf(child));
    let inner = like.length === 1 ? like[0] : undefined;
    for (let depth = 0; inner && depth < 3 && !this.holdsRows(inner); depth++)
      inner = elementsOf(inner).sort((a, b) => b.childElementCount - a.childElementCount)[0];
    return inner && this.holdsRows(inner) ? inner : null;
  }

  private holdsRows(element: Element): boolean {
    const children = elementsOf(element);
    if (children.length < 2) return false;
    const spans = children.map((child) => this.track.spanOf(child)).filter(([start, end]) => end > start);
    const [first, last] = spans.reduce<[number, number]>(
      ([low, high], [start]) => [Math.min(low, start), Math.max(high, start)],
      [Infinity, -Infinity],
    );
    const length = spans.reduce((most, [, end]) => Math.max(most, end - first), 0);
    return last > first && length >= this.track.position().view * 0.5;
  }
}

/** How many children it has, below any wrappers. */
function partsOf(element: Element): number {
  const [only, ...others] = elementsOf(element);
  return only && others.length === 0 ? partsOf(only) : others.length + Number(only !== undefined);
}
