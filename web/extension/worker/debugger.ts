// The DevTools protocol through `chrome.debugger`. A session is named TAB, or TAB/CHILD for a frame's.

import { HAS_DEBUGGER } from "./browser";
import { Fault } from "./fault";
import { handOver, letSleep, listenUntil, stopListening, tell } from "./following";
import { hold, linger, stopLingering } from "./linger";
import type { Message } from "./link";

/** With each tab's target. */
const attached = new Map<number, Promise<string | undefined>>();
/** Since when the host has had all of a tab's requests. */
const heard = new Map<number, number>();
const driven = new Set<number>();
/** Only the attachment that saw a dialog open can answer it, so that one stays until the dialog closes. */
const dialogs = new Map<number, { params?: object; isReleased: boolean }>();

export function isDriven(tab: number): boolean {
  return driven.has(tab);
}

export async function heardSince({ tab }: { tab: number }): Promise<{ since: number }> {
  return { since: heard.get(tab) ?? Date.now() };
}

export async function attach({
  tab,
}: {
  tab: number;
}): Promise<{ target?: string; dialog?: object; awake: boolean }> {
  if (!HAS_DEBUGGER) throw new Fault("no_debugger", "Firefox gives extensions none");
  const awake = hold(tab);
  handOver(tab);
  if (!heard.has(tab)) heard.set(tab, Date.now());
  const dialog = dialogs.get(tab);
  if (dialog) dialog.isReleased = false;
  const attaching = attached.get(tab) ?? attachTo(tab);
  attached.set(tab, attaching);
  try {
    return { target: await attaching, dialog: dialog?.params, awake };
  } catch (error) {
    attached.delete(tab);
    heard.delete(tab);
    const { kind, message } = Fault.from(error);
    const foreign = /different extension/.test(message) && "another extension has a frame in the page";
    throw new Fault(kind === "closed" ? kind : "no_debugger", foreign || message);
  }
}

async function attachTo(tab: number): Promise<string | undefined> {
  await chrome.debugger.attach({ tabId: tab }, "1.3");
  return (await chrome.debugger.getTargets()).find(({ tabId }) => tabId === tab)?.id;
}

/** For when its user is done with a tab. `atOnce`: they were stopped. */
export async function letGo(tab: number, atOnce: boolean): Promise<void> {
  const wasDriven = driven.delete(tab);
  const mayLinger = !atOnce && attached.has(tab) && !dialogs.has(tab);
  if (mayLinger && listenUntil(tab, () => void detach(tab))) {
    const sleep = () => {
      stopLingering(tab);
      letSleep(tab);
    };
    if (!linger(tab, wasDriven, sleep)) sleep();
    return;
  }
  if (!mayLinger || !linger(tab, wasDriven, () => void detach(tab))) return detach(tab);
  // Nobody is listening now, so nothing may be held up for an answer.
  heard.delete(tab);
  tell(
    { tabId: tab },
    {
      "Fetch.disable": {},
      "Network.disable": {},
      "Target.setAutoAttach": { autoAttach: false, waitForDebuggerOnStart: false },
    },
  );
}

async function detach(tab: number): Promise<void> {
  stopLingering(tab);
  const dialog = dialogs.get(tab);
  if (dialog) dialog.isReleased = true;
  stopListening(tab);
  if (dialog) return;
  heard.delete(tab);
  await attached.get(tab)?.catch(() => {});
  if (attached.delete(tab)) await chrome.debugger.detach({ tabId: tab }).catch(() => {});
}

/** An attachment outlives the worker that made it. */
export async function detachAll(): Promise<void> {
  if (!HAS_DEBUGGER) return;
  for (const tab of attached.keys()) {
    stopLingering(tab);
    stopListening(tab);
  }
  heard.clear();
  attached.clear();
  dialogs.clear();
  const tabs = (await chrome.debugger.getTargets()).flatMap(({ attached, tabId }) =>
    attached && tabId ? [tabId] : [],
  );
  await Promise.allSettled(tabs.map((tabId) => chrome.debugger.detach({ tabId })));
}

export function command(session: string, method: string, params: object | undefined): Promise<unknown> {
  const [tab, sessionId] = session.split("/");
  if (method.startsWith("Input.")) driven.add(Number(tab));
  return chrome.debugger
    .sendCommand({ tabId: Number(tab), sessionId }, method, { ...params })
    .catch(async (error) => {
      if (!/different extension|not attached|Detached while/.test(String(error))) throw error;
      // A tab that closes ends its commands in the same words, and then this throws.
      await chrome.tabs.get(Number(tab));
      throw new Fault("no_debugger", "another extension has a frame in the page");
    });
}

export function forwardEvents(send: (event: Message) => void): void {
  chrome.debugger.onEvent.addListener(({ tabId: tab = -1, sessionId }, method, params) => {
    if (method === "Page.javascriptDialogOpening")
      dialogs.set(tab, { params, isReleased: dialogs.get(tab)?.isReleased ?? false });
    if (method === "Page.javascriptDialogClosed") {
      const isReleased = dialogs.get(tab)?.isReleased;
      dialogs.delete(tab);
      if (isReleased) void detach(tab);
    }
    const isAboutChild = method.startsWith("Target.") && params && "sessionId" in params;
    send({
      tab,
      method,
      sessionId: sessionId ? `${tab}/${sessionId}` : `${tab}`,
      params: isAboutChild ? { ...params, sessionId: `${tab}/${params.sessionId}` } : params,
    });
  });
  chrome.tabs.onRemoved.addListener((tab) => send({ tab, method: "Tabreel.closed" }));
  chrome.debugger.onDetach.addListener(async ({ tabId: tab = -1 }, why) => {
    stopLingering(tab);
    stopListening(tab);
    heard.delete(tab);
    attached.delete(tab);
    dialogs.delete(tab);
    // Chrome says "target_closed" too when another extension puts a frame into a tab that lives on.
    const isOpen = await chrome.tabs.get(tab).catch(() => false);
    const reason =
      why === "canceled_by_user" ? "its banner was dismissed" : "another extension has a frame in the page";
    send({
      tab,
      method: "Target.detachedFromTarget",
      params: { sessionId: `${tab}`, reason: isOpen ? reason : null },
    });
  });
}
