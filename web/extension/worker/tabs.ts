// Listing tabs, opening our own in the background, and leaving each as it was found.

import { detachAll, isDriven, letGo } from "./debugger";
import { follow } from "./following";
import { stopRecording } from "./recording";
import { finish, visitedTabs } from "./scripting";
import { steeredTabs, stopSteering } from "./steering";

const OURS = "ours:";

/** A tab's own `openerTabId` names the active tab, even when a hidden one opened it. */
const openers = new Map<number, number>();
const actives = new Map<number, { now: number; before?: number }>();

chrome.tabs.onActivated.addListener(({ windowId, tabId }) => {
  actives.set(windowId, { now: tabId, before: actives.get(windowId)?.now });
});
chrome.tabs.onRemoved.addListener((tab) => openers.delete(tab));
chrome.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, tabId }) => {
  openers.set(tabId, sourceTabId);
  // The browser brings a new tab to the front. If our click opened it, the user gets theirs back.
  if (!isDriven(sourceTabId)) return;
  const { active, windowId } = await chrome.tabs.get(tabId);
  const { now, before } = actives.get(windowId) ?? {};
  const theirs = now === tabId ? before : now;
  if (active && theirs !== undefined) await chrome.tabs.update(theirs, { active: true });
});

export async function listTabs(): Promise<object[]> {
  const [tabs, front, ours] = await Promise.all([chrome.tabs.query({}), frontWindow(), ourTabs()]);
  return tabs
    .filter(({ id = -1 }) => id >= 0 && !ours.includes(id))
    .map((tab) => ({
      number: tab.id,
      url: (tab.url || tab.pendingUrl) ?? "",
      title: (tab.title ?? "").toWellFormed(),
      active: tab.active && tab.windowId === front?.id,
      loading: tab.status === "loading",
      discarded: tab.discarded || tab.frozen === true || tab.status === "unloaded",
    }));
}

export async function openTab(): Promise<{ tab: number | undefined }> {
  const window = await frontWindow();
  const tab = window
    ? await chrome.tabs.create({ url: "about:blank", active: false, windowId: window.id })
    : (await chrome.windows.create({ url: "about:blank", state: "minimized" }))?.tabs?.[0];
  // Stored, so that a worker that is stopped in mid-read leaves its successor a list to close.
  await chrome.storage.session.set({ [`${OURS}${tab?.id}`]: true });
  return { tab: tab?.id };
}

/** From now on it is one of the user's tabs. */
export async function keepTab({ tab }: { tab: number }): Promise<void> {
  follow(tab);
  await chrome.storage.session.remove(`${OURS}${tab}`);
}

export async function closeTab({ tab }: { tab: number }): Promise<void> {
  await chrome.tabs.remove(tab);
}

export function isOpen({ tab }: { tab: number }): Promise<boolean> {
  return chrome.tabs.get(tab).then(Boolean, () => false);
}

export async function openedBy({ tab }: { tab: number }): Promise<number[]> {
  const open = await chrome.tabs.query({});
  return open.flatMap(({ id = -1 }) => (openers.get(id) === tab ? [id] : []));
}

export async function release({ tab, stopped = false }: { tab: number; stopped?: boolean }): Promise<void> {
  stopSteering(tab);
  const isOurs = (await ourTabs()).includes(tab);
  if (isOurs) await chrome.tabs.remove(tab).catch(() => {});
  if (isOurs) await chrome.storage.session.remove(`${OURS}${tab}`);
  await stopRecording(tab);
  await finish(tab);
  await letGo(tab, stopped);
}

export async function releaseAll(): Promise<void> {
  const tabs = new Set([...visitedTabs(), ...steeredTabs(), ...(await ourTabs())]);
  await Promise.allSettled(Array.from(tabs, (tab) => release({ tab })));
  await detachAll();
}

async function ourTabs(): Promise<number[]> {
  const keys = Object.keys(await chrome.storage.session.get());
  return keys.filter((key) => key.startsWith(OURS)).map((key) => Number(key.slice(OURS.length)));
}

function frontWindow(): Promise<chrome.windows.Window | undefined> {
  return chrome.windows.getLastFocused({ windowTypes: ["normal"] }).catch(() => undefined);
}
