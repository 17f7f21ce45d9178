// Date pickers, known by their shape alone: the numbers from 1 in seven columns, under a month's name and between arrows.

import { ancestorsOf, idOf, isShown, isWithin, parentOf, queryAll, textOf, textsIn } from "../dom";
import type { Calendar } from "../messages";
import { daysIn, monthsIn } from "./dates";

interface Month {
  /** Counted from year 0. */
  number: number;
  days: Element[];
  /** It holds the days and their title. */
  holder: Element;
}

const BACK = /prev|back|earlier|left|[‹«<←❮]/i;
const FORWARD = /next|forward|later|right|[›»>→❯]/i;
const BY_YEAR = /year|super|double|[«»]|<<|>>/i;
const CONFIRMS = /^(ok|apply|done|confirm|set|select)$/i;
const PRESSABLE = "button,a,[role=button],th,span,div,i";

export function calendarBy(element: Element, text: string, reading: number): Calendar | null {
  const readings = daysIn(text);
  const [year = 0, month = 0, day = 0] = readings[reading] ?? [];
  const wanted = year * 12 + month - 1;
  const [nearest, ...others] = monthsNear(element);
  if (!nearest || !day || isMoving(nearest.holder)) return null;
  const top = ({ holder }: Month) => holder.getBoundingClientRect().top;
  const isBeside = (other: Month) => Math.abs(top(other) - top(nearest)) < 20 && other.number === wanted;
  const { number, days, holder } = others.find(isBeside) ?? nearest;
  const cell = number === wanted ? days[day - 1] : undefined;
  const around = [holder, ...ancestorsOf(holder)]
    .slice(0, 4)
    .filter((box) => !isWithin(element, box) || box === holder);
  const yearField =
    Math.abs(number - wanted) > 6 && Math.floor(number / 12) !== year && yearFieldIn(holder, year);
  const confirm = queryAll("button,[role=button]", around).find(
    (one) => isShown(one) && CONFIRMS.test(textOf(one)),
  );
  const next = cell ?? arrowIn([holder, ...ancestorsOf(holder)].slice(0, 4), days, wanted - number);
  const marks = cell ? [cell, ...ancestorsOf(cell)].slice(0, 3) : [];
  return {
    readings,
    distance: Math.abs(wanted - number),
    next: next && idOf(next),
    year: yearField ? idOf(yearField) : null,
    confirm: confirm && idOf(confirm),
    chosen: marks.some((mark) =>
      mark.matches("[aria-selected=true],[aria-pressed=true],[class*=selected],.active"),
    ),
  };
}

/** Whether a date picker is open, other than one that is always there. */
export function hasFloatingCalendar(field: Element): boolean {
  return monthsNear(field).some(({ holder }) => floats(holder, field));
}

function floats(holder: Element, field: Element): boolean {
  const above = [holder, ...ancestorsOf(holder)].filter((box) => !isWithin(field, box));
  return above.some((box) => /absolute|fixed/.test(getComputedStyle(box).position));
}

export function monthsNear(element: Element): Month[] {
  const runs = runsOfDays();
  const months = runs.flatMap((days) => {
    const [first] = days;
    for (const holder of first ? [...ancestorsOf(first)].slice(0, 12) : []) {
      const own = runs.filter(([other]) => other && isWithin(other, holder));
      const [year, month] = monthsIn(titleIn(holder, own[0]?.[0]))[own.indexOf(days)] ?? [];
      if (year && month) return [{ number: year * 12 + month - 1, days, holder }];
    }
    return [];
  });
  const from = element.getBoundingClientRect();
  const distance = ({ holder }: Month) => {
    const { left, right, top, bottom } = holder.getBoundingClientRect();
    return Math.hypot(
      Math.max(0, left - from.right, from.left - right),
      Math.max(0, top - from.bottom, from.top - bottom),
    );
  };
  // One that lies elsewhere in the page is not this field's.
  const isIts = (month: Month) => distance(month) < 40 || floats(month.holder, element);
  return months.filter(isIts).sort((a, b) => distance(a) - distance(b));
}

/** The cells from 1 to a month's end, without those of the months on either side. */
function runsOfDays(): Element[][] {
  const runs: Element[][] = [];
  for (const text of textsIn(document.body)) {
    const number = /^\s*(\d\d?)\s*$/.exec(text.data)?.[1];
    const cell = number ? parentOf(text) : null;
    if (!cell?.checkVisibility({ visibilityProperty: true })) continue;
    const run = runs.at(-1);
    // A week's number stands further left than any day.
    const isInColumn = (days: Element[]) =>
      days.length < 7 || Math.abs(middleOf(days.at(-7)) - middleOf(cell)) < 9;
    if (run && Number(number) === run.length + 1 && isInColumn(run)) run.push(cell);
    else if (Number(number) === 1) runs.push([cell]);
  }
  return runs.filter((days) => days.length >= 28 && Math.abs(middleOf(days[0]) - middleOf(days[1])) > 9);
}

/** What is written before the first day. */
function titleIn(holder: Element, first: Element | undefined): string {
  const words: string[] = [];
  const fields = queryAll("select,input", [holder]).filter((field) => field.checkVisibility());
  for (const text of textsIn(holder)) {
    const parent = parentOf(text);
    if (parent === first) break;
    const isShownOption =
      parent instanceof HTMLOptionElement && parent.selected && fields.some((one) => one.contains(parent));
    if (isShownOption || (parent && !parent.closest("select") && isShown(parent))) words.push(text.data);
  }
  const typed = fields.flatMap((field) =>
    field instanceof HTMLInputElement && /^\d{4}$/.test(field.value) ? field.value : [],
  );
  return [...words.slice(0, 12), ...typed].join(" ");
}

function yearFieldIn(holder: Element, year: number): Element | undefined {
  const takesYear = (field: Element) =>
    field instanceof HTMLSelectElement
      ? [...field.options].some(({ label }) => label.trim() === String(year))
      : /^\d{4}$/.test((field as HTMLInputElement).value) && field.matches(":read-write");
  return queryAll("select,input", [holder]).find((field) => isShown(field) && takesYear(field));
}

/** The arrow that leads furthest towards a month that is `months` away. */
function arrowIn(holders: Element[], days: Element[], months: number): Element | undefined {
  const firstRow = days[0]?.getBoundingClientRect().top ?? 0;
  const middle = days.slice(7, 14).reduce((sum, day) => sum + middleOf(day) / 7, 0);
  const said = (one: Element) =>
    [
      one.getAttribute("class"),
      one.ariaLabel,
      one.getAttribute("title"),
      one.getAttribute("data-action"),
      textOf(one),
    ].join();
  for (const holder of holders) {
    const candidates = queryAll(PRESSABLE, [holder]).filter((one) => {
      const { width, bottom } = one.getBoundingClientRect();
      const isPressable = one.matches("button,a,[role=button]") || getComputedStyle(one).cursor === "pointer";
      const isSmall = width > 4 && width < 90 && bottom <= firstRow + 2 && bottom > firstRow - 160;
      const isWorded = BACK.test(said(one)) || FORWARD.test(said(one));
      const isPair = one.querySelectorAll("button,a,[role=button]").length > 1;
      return (
        isSmall &&
        !isPair &&
        isShown(one) &&
        !/\d/.test(textOf(one)) &&
        (isWorded || (isPressable && !textOf(one)))
      );
    });
    const outermost = candidates.filter(
      (one) => !candidates.some((other) => other !== one && other.contains(one)),
    );
    const [towards, away] = months < 0 ? [BACK, FORWARD] : [FORWARD, BACK];
    const worded = outermost.filter((one) => towards.test(said(one)) && !away.test(said(one)));
    const bySide = outermost.filter((one) => (middleOf(one) - middle) * months > 0 && !away.test(said(one)));
    const arrows = (worded.length > 0 ? worded : bySide).sort(
      (a, b) => Math.abs(middleOf(a) - middle) - Math.abs(middleOf(b) - middle),
    );
    const byYear =
      arrows.find((one) => BY_YEAR.test(said(one))) ?? (worded.length > 0 ? undefined : arrows[1]);
    const arrow = (Math.abs(months) > 6 && byYear) || arrows.find((one) => one !== byYear);
    if (arrow) return arrow;
  }
  return undefined;
}

function middleOf(element: Element | undefined): number {
  const { left = 0, width = 0 } = element?.getBoundingClientRect() ?? {};
  return left + width / 2;
}

function isMoving(holder: Element): boolean {
  const slides = ({ effect, playState }: Animation) =>
    playState === "running" &&
    effect instanceof KeyframeEffect &&
    effect.getKeyframes().some((frame) => "transform" in frame || "left" in frame) &&
    (effect.target?.clientWidth ?? 0) > 100;
  return holder.getAnimations({ subtree: true }).some(slides);
}
