// Work that takes time, and how a component follows it.

import { useEffect, useMemo } from "preact/hooks";
import type { Failure, Following } from "../failure";
import { failureOf } from "./failure";
import { Store, useStore } from "./store";

type Work<T> = (following: Following) => Promise<T>;

interface Progress<T> {
  value?: T;
  error?: Failure;
  busy: boolean;
  stopped: boolean;
  /** What the server is doing, and any text that it has streamed. */
  phase: string;
  streamed: string;
}

export type Followed<T> = Progress<T> & Pick<Task<T>, "start" | "stop" | "clear">;

const IDLE = { busy: false, stopped: false, phase: "", streamed: "" };

export class Task<T> extends Store<Progress<T>> {
  private running?: AbortController;

  constructor() {
    super(IDLE);
  }

  /** Cancels the one under way. */
  readonly start = async (work: Work<T>): Promise<void> => {
    this.running?.abort();
    this.running = new AbortController();
    const { signal } = this.running;
    const update = (change: Partial<Progress<T>>) => signal.aborted || this.set({ ...this.value, ...change });
    const onProgress = (phase: string, message: string) =>
      update(phase === "text" ? { streamed: this.value.streamed + message } : { phase: message });
    update({ ...IDLE, busy: true, error: undefined });
    try {
      update({ value: await work({ signal, onProgress }), busy: false });
    } catch (error) {
      update({ busy: false, error: failureOf(error), value: undefined });
    }
  };

  /** What was streamed stays. */
  readonly stop = (): void => {
    this.running?.abort();
    this.set({ ...this.value, busy: false, stopped: true, value: undefined });
  };

  readonly clear = (): void => {
    this.running?.abort();
    this.set(IDLE);
  };
}

const lasting = new Map<string, Task<never>>();

export function lastingTask<T>(name: string): Task<T> {
  if (!lasting.has(name)) lasting.set(name, new Task());
  return lasting.get(name) as unknown as Task<T>;
}

/** A task with a name goes on when its screen is left, and is there on coming back. Any other ends with its component. */
export function useTask<T>(name?: string): Followed<T> {
  const task = useMemo(() => (name === undefined ? new Task<T>() : lastingTask<T>(name)), [name]);
  useEffect(() => (name === undefined ? task.clear : undefined), [task]);
  return { ...useStore(task), start: task.start, stop: task.stop, clear: task.clear };
}

const changes = new Store(0);

/** Has every list on the screen loaded again. */
export const noteChange = () => changes.set(changes.value + 1);

/** Does the work now, and again when any of `on` changes, or on `noteChange`. */
export function useLoad<T>(work: Work<T>, on: unknown[]): Followed<T> & { reload(): void } {
  const task = useTask<T>();
  const reload = () => void task.start(work);
  useEffect(reload, [...on, useStore(changes)]);
  return { ...task, reload };
}

/** Loads it again each time that `ms` have passed since the last answer, while the window is on show. */
export function useRefresh({ busy, reload }: { busy: boolean; reload(): void }, ms: number | null): void {
  useEffect(() => {
    if (busy || ms === null) return;
    const timer = setInterval(() => document.hidden || reload(), ms);
    addEventListener("focus", reload);
    return () => {
      clearInterval(timer);
      removeEventListener("focus", reload);
    };
  });
}
