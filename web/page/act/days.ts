// Marks a snapshot's calendars, so that a click on a day can be kept as its date.

import { idOf } from "../dom";
import type { Item } from "../items";
import { monthsNear } from "./calendar";

const SHORTEST_MONTH = 28;

export function markDays(items: Item[]): void {
  // Most pages do not count from 1 to a month's end, and are spared the search.
  let next = 1;
  for (const item of items) if (typeof item === "string" && item.length < 40 && Number(item) === next) next++;
  if (next <= SHORTEST_MONTH) return;
  const marks = new Map<number, string[]>();
  const padded = (number: number) => String(number).padStart(2, "0");
  for (const { number, days, holder } of monthsNear(document.body)) {
    const month = `${Math.floor(number / 12)}-${padded((number % 12) + 1)}`;
    marks.set(idOf(holder), [":month", ""]);
    for (const [at, day] of days.entries()) marks.set(idOf(day), [":day", `${month}-${padded(at + 1)}`]);
  }
  for (const item of items) if (Array.isArray(item)) item[4].push(...(marks.get(item[0]) ?? []));
}
