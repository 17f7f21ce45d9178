// When a watch or a schedule comes due: the controls for it, and its words.

import { useState } from "preact/hooks";
import { INTERVALS, type Timing } from "../../jobs";
import { bound, type FieldOf } from "../parts/forms";
import type { Job } from "./jobs";

const DAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/** By the last three parts of a cron expression. */
const CALENDAR: Record<string, string> = {
  "* * *": "Every day",
  "* * MON-FRI": "Every weekday",
  ...Object.fromEntries(DAYS.map((day) => [`* * ${day.slice(0, 3).toUpperCase()}`, `Every ${day}`])),
  "1 * *": "On the first of each month",
};

/** What the controls show for it. */
function controlsOf({ every, cron, zone }: Job["timing"]): { often: string; time: string; other: string } {
  const [, minute = "0", hour = "9", days = ""] = /^(\d+) (\d+) (.+)$/.exec(cron ?? "") ?? [];
  const time = `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`;
  const often = every && every in INTERVALS ? every : days in CALENDAR && !zone ? days : "other";
  return { often, time, other: often === "other" ? (every ?? cron ?? "") : "" };
}

export function timingWords(timing: Job["timing"]): string {
  const { often, time, other } = controlsOf(timing);
  if (often !== "other") return INTERVALS[often] ?? `${CALENDAR[often]} at ${time}`;
  return timing.every ? `Every ${other}` : `At ${other}${timing.zone ? ` in ${timing.zone}` : ""}`;
}

/** From the fields of `TimingFields`. An expression of the person's own keeps its `zone`. */
export function timingOf(field: FieldOf, zone?: string): Timing {
  const [often, other] = [field("job-often"), field("job-other").trim()];
  if (often in INTERVALS) return { every: often };
  if (often === "other") return other.split(/\s+/).length >= 5 ? { cron: other, zone } : { every: other };
  const [hour, minute] = field("job-time").split(":").map(Number);
  return { cron: `${minute} ${hour} ${often}` };
}

export function TimingFields({ initial }: { initial: Job["timing"] }) {
  const shown = controlsOf(initial);
  const [often, setOften] = useState(shown.often);
  return (
    <div class="pairs match">
      <label>
        How often
        <select name="job-often" {...bound(often, setOften)}>
          {Object.entries({ ...INTERVALS, ...CALENDAR, other: "Something else..." }).map(([value, title]) => (
            <option key={value} value={value}>
              {title}
            </option>
          ))}
        </select>
      </label>
      {often in CALENDAR && (
        <label>
          At <input name="job-time" type="time" defaultValue={shown.time} required />
        </label>
      )}
      {often === "other" && (
        <label>
          An interval, or cron
          <input name="job-other" defaultValue={shown.other} placeholder="Such as 45m, 3h or 2d" required />
        </label>
      )}
    </div>
  );
}
