// What the worker and the extension's own pages say to each other.

import type { Failure } from "../failure";

export type { Failure };

/** A page opens a port for each request, and cancels it by closing the port. */
export interface PageRequest {
  operation: string;
  arguments: object;
}

export type PageNews =
  { progress: { phase: string; message: string } } | { result: unknown } | { error: Failure };

/** What is being done in this browser. The worker keeps it in session storage, where pages watch it. */
export interface Activity {
  /** A line for each client that is acting. */
  doing: string[];
  recording: { script: string; steps: string[]; warnings: { message: string }[] } | null;
}
