// Dates as pages write them. The names of months come from the browser, in the page's language.

/** A year, a month and a day, each as people count them. */
export type Day = [number, number, number];

const YEAR = /(?<!\d)(1[89]|2[01])\d\d(?!\d)/;
const PARTS: [string, RegExp][] = [
  ["yyyy", /^(y{4}|a{4}|j{4}|г{4}|r{4}|å{4})$/],
  ["yy", /^(yy|aa|гг)$/],
  ["mm", /^(mm?|мм)$/],
  ["dd", /^(dd?|tt|jj|gg|дд)$/],
];
/** A picker often speaks another language than its page says. */
const LANGUAGES = "en de fr es it pt nl pl ru sv tr".split(" ");
let months: Map<string, number> | undefined;

/** Each day that `text` can be read as, the likeliest first. */
export function daysIn(text: string): Day[] {
  const numbers = text.length > 60 ? [] : Array.from(text.matchAll(/\d+/g), Number);
  if (numbers.length < 2) return [];
  const [[named], year] = [!yearIn(text) || !/\p{L}{3}/u.test(text) ? [] : monthsNamedIn(text), yearIn(text)];
  const [a = 0, b = 0, c = 0] = numbers;
  let days: Day[] = [];
  if (named && year) days = [[year, named, a === year ? b : a]];
  else if (a === year) days = [[a, b, c]];
  else if (c === year || /^\D*\d\d?([./-])\d\d?\1\d\d\D*$/.test(text)) {
    const whole = c < 100 ? 2000 + c : c;
    const isMonthFirst = !text.includes(".") && /^en(-US)?$/i.test(document.documentElement.lang || "en");
    days = [
      [whole, a, b],
      [whole, b, a],
    ];
    if (!isMonthFirst) days.reverse();
  }
  return days.filter(
    ([y, month, day]) => month >= 1 && month <= 12 && new Date(y, month - 1, day).getDate() === day,
  );
}

/** Each month that a calendar's title shows, as a year and a month. */
export function monthsIn(title: string): [number, number][] {
  const year = yearIn(title);
  if (!year) return [];
  const numbered = /(\d\d?) ?[月월]|\d{4}[-./](\d\d?)(?!\d)|(?<!\d)(\d\d?)[-./]\d{4}/.exec(title)?.slice(1);
  const named = numbered ? [Number(numbered.find(Boolean))] : monthsNamedIn(title);
  const years = title.match(new RegExp(YEAR, "g"))?.map(Number) ?? [];
  return named.map((month, at) => [years[at] ?? year, month]);
}

/** Such as `dd.mm.yyyy`, from a placeholder in any of several languages, or from a date that can be read one way only. */
export function formatIn(text: string): string | null {
  const [, first = "", sign = "", second = "", third = ""] =
    /^\s*([\p{L}\d]+)([-./ ])([\p{L}\d]+)\2([\p{L}\d]+)\s*$/u.exec(text.toLowerCase()) ?? [];
  const [day, other] = daysIn(text);
  const parts = [first, second, third].map((part) =>
    day && !other
      ? ["yyyy", "mm", "dd"][day.indexOf(Number(part))]
      : PARTS.find(([, written]) => written.test(part))?.[0],
  );
  return new Set(parts.map((part) => part?.[0] ?? "y")).size === 3 && parts.every(Boolean)
    ? parts.join(sign)
    : null;
}

function yearIn(text: string): number {
  return Number(YEAR.exec(text)?.[0] ?? 0);
}

function monthsNamedIn(text: string): number[] {
  months ??= monthNames();
  return (text.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? []).flatMap((word) => months?.get(word) ?? []);
}

function monthNames(): Map<string, number> {
  const names = new Map<string, number>();
  const own = /^[a-z]{2,3}(?![a-z])/i.exec(document.documentElement.lang)?.[0] ?? [];
  for (const language of [own, navigator.language, LANGUAGES].flat().reverse())
    for (const month of ["short", "long"] as const)
      for (const day of [undefined, "numeric"] as const) {
        const format = new Intl.DateTimeFormat(language, { month, day, calendar: "gregory" });
        for (let number = 1; number <= 12; number++) {
          const name = format
            .formatToParts(new Date(2030, number - 1, 15))
            .find(({ type }) => type === "month");
          if (name) names.set(name.value.toLowerCase().replace(".", ""), number);
        }
      }
  return names;
}
