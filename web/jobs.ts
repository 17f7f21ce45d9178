// What the Studio and the popup both say of watches and schedules.

import type { Operations } from "./operations";

export type Timing = Operations["add_watch"]["request"]["timing"];

export const INTERVALS: Record<string, string> = {
  "15m": "Every 15 minutes",
  "1h": "Every hour",
  "6h": "Every 6 hours",
  "1d": "Every 24 hours",
};

/** A title, as a name that a job can have. */
export const jobName = (title: string) =>
  [...title.replace(/[/\\:*?"<>|\s]+/g, " ").trim()].slice(0, 36).join("").trim();
