// Follows an input through the page's timers, messages, requests and sockets, so that what it set off can be
// told from what the page does anyway. Part of the probe; `crates/browser/src/capture/aftermath.rs` decides.

import type { Work, WorkKind } from "./messages";

/** How the code that is running has come from an input. */
export interface Cause {
  /** When the input came, and whether a timer that it set has since made a request, as a poll's does. */
  input: { at: number; polls?: boolean };
  /** The delays that have been waited on the way. */
  waits: number[];
  /** How often the way has gone round a loop, as a clock's or a poll's does. */
  round: number;
  /** A server has answered on the way. */
  answered: boolean;
}

interface Pending {
  kind: WorkKind;
  cause: Cause;
  started: number;
  delay?: number;
  url?: string;
  /** When each form of message first came, or 0 once it has come again, as a heartbeat does. */
  heard?: Map<string, number>;
}

const INPUTS =
  "pointerdown mousedown pointerup mouseup click dblclick keydown keyup input change submit scroll";
/** A loop that goes on for longer is no longer the input's doing. */
const LONGEST_LOOP = 10_000;
/** A shorter animation only decorates. */
const SHORTEST_ANIMATION = 500;
const FORGOTTEN_AFTER = 60_000;
/** What `await` continues after a timer or an answer follows within this many promise steps. */
const PROMISE_STEPS = 50;

const pending = new Map<unknown, Pending>();
/** For the events of a request, a socket or a worker. */
const carried = new WeakMap<object, Cause>();
const postedAt = new WeakMap<object, number>();
let latest: Cause | undefined;
let running: Cause | undefined;
let input: Event | undefined;
let stepsLeft = 0;

export const now = () => performance.now();

export function watchInputs(signal: AbortSignal): void {
  const note = (event: Event) => {
    input = event;
  };
  for (const type of INPUTS.split(" "))
    addEventListener(type, note, { capture: true, passive: true, signal });
}

export function noteInput(): void {
  latest = { input: { at: now() }, waits: [], round: 0, answered: false };
  enter(latest);
}

export function current(): Cause | undefined {
  if (input?.eventPhase || /^(transitionend|animationend|finish)$/.test(`${window.event?.type}`))
    return running ?? latest;
  const task = () => Array.from(pending.values()).findLast(({ kind }) => kind === "task")?.cause;
  return running ?? (isMessage() ? task() : carried.get(window.event?.target ?? window));
}

/** What runs from here to the end of the task has this cause. */
export function enter(cause: Cause | undefined): void {
  const step = () => {
    stepsLeft -= 1;
    if (stepsLeft > 0) queueMicrotask(step);
    else running = undefined;
  };
  if (cause && !stepsLeft) queueMicrotask(step);
  if (cause) [running, stepsLeft] = [cause, PROMISE_STEPS];
}

/** The cause of what follows a wait. Drawing takes a few frames, and a wait of next to nothing only yields. */
export function after(cause: Cause | undefined, delay: number): Cause | undefined {
  if (!cause || delay < 5) return cause;
  const repeats = cause.waits.filter((wait) => wait === delay).length;
  const round = Math.max(cause.round, Math.floor(repeats / (delay <= 50 ? 3 : 1)));
  const waits = [...cause.waits.slice(-20), delay];
  return round && now() - cause.input.at > LONGEST_LOOP ? undefined : { ...cause, waits, round };
}

/** The cause of a request. A loop's first is what it has counted down to, and any write may be the input's. */
export function ofRequest(writes: boolean): Cause | undefined {
  const cause = current();
  if (!cause) return writes ? latest && { ...latest, round: 1 } : cause;
  const round = cause.input.polls ? cause.round : 0;
  cause.input.polls ||= cause.waits.length > 0;
  return { ...cause, round };
}

export function begin(key: unknown, kind: WorkKind, cause: Cause | undefined, more?: object): void {
  if (cause) pending.set(key, { kind, cause, started: now(), ...more });
  else end(key);
}

export function end(key: unknown): void {
  pending.delete(key);
}

export function carry(target: object, cause: Cause): void {
  carried.set(target, cause);
}

/** Nothing tells when a posted message has been handled, but a timer that is set after it runs after it. */
export function posted(port: object, later: (then: () => void, delay: number) => void): void {
  const loops = isMessage() && now() - (postedAt.get(port) ?? -Infinity) < 250;
  const cause = (isMessage() && pending.get(port)?.cause) || (loops ? undefined : current());
  postedAt.set(port, now());
  if (!cause) return;
  begin(port, "task", cause);
  const own = pending.get(port);
  later(() => pending.get(port) === own && end(port), 10);
}

/** To a socket or a worker. What is sent in answer to its own message asks nothing new. */
export function sent(channel: EventTarget): void {
  const cause = current();
  if (!cause || window.event?.target === channel) return;
  begin(channel, "reply", cause, { heard: new Map() });
  carry(channel, { ...cause, answered: true });
  channel.addEventListener("message", hear as EventListener);
}

export function report(): Work[] {
  for (const [key, { cause }] of pending) if (now() - cause.input.at > FORGOTTEN_AFTER) end(key);
  const all = Array.from(pending.values());
  for (const { startTime, effect, playState } of latest ? document.getAnimations() : []) {
    const [started, delay] = [Number(startTime ?? now()), Number(effect?.getComputedTiming().endTime)];
    const isLong = playState === "running" && delay >= SHORTEST_ANIMATION && delay <= LONGEST_LOOP;
    if (latest && isLong && Math.abs(started - latest.input.at) < SHORTEST_ANIMATION)
      all.push({ kind: "animation", cause: latest, started });
  }
  return all.map(({ cause, started, heard, ...rest }) => {
    const last = Math.max(0, ...(heard?.values() ?? []));
    const { input, round } = cause;
    const answered = cause.answered || (round > 0 && input.polls);
    const ages = { since: now() - input.at, age: now() - started, heard: last ? now() - last : null };
    return { ...rest, ...ages, round, answered, latest: input === latest?.input };
  });
}

function hear({ target, data }: MessageEvent): void {
  const heard = pending.get(target)?.heard;
  if (target instanceof Worker || (heard?.size ?? 0) > 200) end(target);
  const form = String(data?.byteLength ?? data?.size ?? String(data).replace(/[\d.-]+/g, ""));
  const first = heard?.get(form) ?? now();
  heard?.set(form, now() - first > 50 ? 0 : first);
}

function isMessage(): boolean {
  const { event } = window;
  return event?.type === "message" && (event.target === window || event.target instanceof MessagePort);
}
