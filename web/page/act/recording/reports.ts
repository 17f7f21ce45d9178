// The recorder's way out of the page, and what all its parts know.

import type { Report } from "../../messages";
import { domSnapshot } from "../snapshot";

declare global {
  /** The debugger's way out of this world. */
  var tabreelRecorded: ((json: string) => void) | undefined;
}

let recording: AbortController | null = null;
/** The world of the snapshot that was last sent, for as long as that still serves. */
let described: string | null = null;
let usedAt = Number.NEGATIVE_INFINITY;

export function start(): AbortSignal {
  recording = new AbortController();
  described = null;
  // Another frame's snapshot may be sent before the focus comes back.
  listen("focus", ({ target }) => {
    if (target === window) described = null;
  });
  return recording.signal;
}

export function stop(): void {
  recording?.abort();
  recording = null;
}

export function isRecording(): boolean {
  return recording !== null;
}

/** Hears what a person does before the page does, until the recording ends. */
export function listen<Type extends keyof WindowEventMap>(
  type: Type,
  handle: (event: WindowEventMap[Type]) => unknown,
): void {
  const options = { capture: true, passive: true, signal: recording?.signal ?? AbortSignal.abort() };
  addEventListener(type, (event) => event.isTrusted && handle(event), options);
}

/** Sends the document as it is now, and returns its world. */
export function sendSnapshot(): string {
  const [time, seen] = [Date.now(), domSnapshot([])];
  send({ happened: "dom", top: window === top, seen, time });
  described = seen.world;
  return described;
}

/** The same, unless a snapshot has been sent since the window got the focus. */
export function sendSnapshotOnce(): string {
  return described ?? sendSnapshot();
}

/** A click or a key has come. */
export function noteUse(): void {
  usedAt = performance.now();
}

export function sinceUse(): number {
  return performance.now() - usedAt;
}

export function keysHeld({ ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent | MouseEvent): string[] {
  const held = [ctrlKey && "Control", metaKey && "Meta", altKey && "Alt", shiftKey && "Shift"];
  return held.filter((key) => key !== false);
}

export function send(report: Report): void {
  if (!recording) return;
  const json = JSON.stringify(report);
  if (typeof tabreelRecorded === "function") tabreelRecorded(json);
  // Fails once the extension has been reloaded, when nobody is listening any more.
  else chrome.runtime.sendMessage({ recorded: json }).catch(stop);
}
