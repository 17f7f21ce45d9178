// Calls to the page code through `chrome.scripting`, which shows no banner and reaches every frame.

import type { ChildFrame, Request } from "../../page/messages";
import { Fault } from "./fault";

interface Place {
  tab: number;
  frame: string;
}

interface Outcome {
  answer?: string;
  thrown?: string;
  absent?: true;
  /** When the document began, which tells it from others where the browser gives it no id. */
  began?: number;
}

/** The frames of each tab that have been asked something since it was last released. */
const visited = new Map<number, Set<string>>();

/** Chrome never ends a call to a page that it has frozen for the Back button, so we do. */
const pending = new Set<Place & { end(fault: Fault): void }>();
/** A call that is meant for the new document may be sent before we hear of it. */
const ANSWERED_WITHIN = 500;

chrome.webNavigation.onCommitted.addListener(({ tabId, frameId }) => {
  for (const { tab, frame, end } of pending) {
    if (tab === tabId && (frameId === 0 || frameId === Number(frame)))
      setTimeout(end, ANSWERED_WITHIN, new Fault("navigated", ""));
  }
});

export async function call(
  asked: Place & { request: Request },
): Promise<{ answer: string; document: string }> {
  const { tab, frame, request } = asked;
  visited.set(tab, (visited.get(tab) ?? new Set<string>()).add(frame));
  try {
    let found = await ask(asked, request);
    if (found?.result?.absent) {
      await inject(asked, "page.js", "ISOLATED");
      found = await ask(asked, request);
    }
    if (found?.result?.thrown) throw new Fault("script", found.result.thrown);
    if (found?.result?.answer === undefined) throw new Fault("navigated", "");
    return { answer: found.result.answer, document: found.documentId ?? String(found.result.began) };
  } catch (error) {
    throw await explain(Fault.from(error), asked);
  }
}

export async function probe(place: Place): Promise<void> {
  await inject(place, "probe.js", "MAIN");
}

export async function childFrame(asked: Place & { element: number }): Promise<{ frame: string | null }> {
  const { tab, frame, element } = asked;
  const all = (await chrome.webNavigation.getAllFrames({ tabId: tab })) ?? [];
  const placed = all
    .filter(({ parentFrameId }) => parentFrameId === Number(frame))
    .map(async ({ frameId, url }): Promise<ChildFrame> => {
      const child = String(frameId);
      const place = call({ tab, frame: child, request: { op: "place" } }).then(({ answer }) =>
        Number(answer),
      );
      // One frame that hangs must not hide its siblings.
      return { frame: child, url, place: await Promise.race([place.catch(() => -1), after(2000, -1)]) };
    });
  const children = await Promise.all(placed);
  const { answer } = await call({ tab, frame, request: { op: "frame_of", element, children } });
  return { frame: JSON.parse(answer) as string | null };
}

/** Has the page code put everything back. A page that is stuck at a dialog does so once it is free. */
export async function finish(tab: number): Promise<void> {
  const frames = Array.from(visited.get(tab) ?? []);
  visited.delete(tab);
  const finished = Promise.allSettled(frames.map((frame) => ask({ tab, frame }, { op: "finish" })));
  await Promise.race([finished, after(1000, null)]);
}

export function visitedTabs(): number[] {
  return Array.from(visited.keys());
}

async function ask(
  place: Place,
  request: Request,
): Promise<chrome.scripting.InjectionResult<Outcome> | undefined> {
  const asked = chrome.scripting.executeScript({
    target: targetOf(place),
    injectImmediately: true,
    // As text, since Chrome drops null fields from arguments.
    args: [JSON.stringify(request)],
    func: async (json: string): Promise<Outcome> => {
      if (!Object.hasOwn(globalThis, "tabreel")) return { absent: true };
      try {
        return { answer: await tabreel?.call(JSON.parse(json) as Request), began: performance.timeOrigin };
      } catch (error) {
        return { thrown: String(error) };
      }
    },
  });
  return (await unlessLeft(place, asked))[0];
}

async function inject(place: Place, file: string, world: "ISOLATED" | "MAIN"): Promise<void> {
  const injection = { target: targetOf(place), files: [file], world, injectImmediately: true };
  await unlessLeft(place, chrome.scripting.executeScript(injection));
}

function unlessLeft<T>({ tab, frame }: Place, work: Promise<T>): Promise<T> {
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  const waiter = { tab, frame, end: reject };
  pending.add(waiter);
  work.then(resolve, reject);
  return promise.finally(() => pending.delete(waiter));
}

function targetOf({ tab, frame }: Place): chrome.scripting.InjectionTarget {
  return { tabId: tab, frameIds: [Number(frame)] };
}

/** Chrome's own words for a closed, crashed, sleeping or special tab all speak of permissions. */
async function explain(fault: Fault, { tab, frame }: Place): Promise<Fault> {
  const found = await chrome.tabs.get(tab).catch(() => null);
  if (!found) return new Fault("closed", "");
  if (found.discarded) return new Fault("discarded", "");
  if (found.status === "unloaded") return new Fault("crashed", "");
  if (fault.kind !== "restricted" || frame !== "0") return fault;
  const wasBlank = fault.message.includes("about:blank") && found.url?.startsWith("http");
  if (wasBlank || found.pendingUrl?.startsWith("http")) return new Fault("navigated", "");
  if (/error page/.test(fault.message)) return new Fault("restricted", "it is the browser's error page");
  if (found.url?.startsWith("file:")) {
    return new Fault("restricted", "it is a local file, which `tabreel read FILE` can read");
  }
  return new Fault("restricted", found.url?.startsWith("http") ? fault.message : (found.url ?? ""));
}

function after<T>(milliseconds: number, value: T): Promise<T> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds, value));
}
