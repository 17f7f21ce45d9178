// The popup: the connection, the tab's site, and what can be done with the tab.

import type { Following } from "../../failure";
import { copyResult, type Outcome, perform, stop } from "./activity";
import { finishRecording, startRecording, stopActing, watchActivity } from "./automating";
import { offerWatch, table } from "./collecting";
import { byId, withCode } from "./elements";
import { failureOf, request } from "./host";
import { capture, checkPermission, save, saveSelection } from "./keeping";
import { openStudio } from "./studio";

let tab = { id: "", url: "" };
let blockedBy: string | null = null;

async function currentTab(): Promise<chrome.tabs.Tab | undefined> {
  const tabs = await chrome.tabs.query({ currentWindow: true });
  // Opened in a tab of its own, the popup is about the tab that came before it.
  const others = tabs.filter(({ url }) => !url?.startsWith(location.origin));
  return (
    others.find(({ active }) => active) ??
    others.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))[0]
  );
}

async function refresh(): Promise<void> {
  const { id = 0, url = "", title = "" } = (await currentTab()) ?? {};
  const isWeb = /^https?:/.test(url);
  byId("title").textContent = title || "This tab";
  byId("host").textContent = isWeb ? new URL(url).host : url;
  try {
    const state = await request("site_state", { url });
    tab = { id: `${state.browser}-${id.toString(36)}`, url };
    blockedBy = state.blocked_by;
    showConnection(true);
    void checkPermission();
    showSite(isWeb, state.granted);
  } catch (error) {
    const { message, hint } = failureOf(error);
    byId("problem").textContent = message.charAt(0).toUpperCase() + message.slice(1);
    byId("fix").replaceChildren(...withCode(hint));
    showConnection(false);
    setTimeout(refresh, 1500);
  }
}

function showConnection(connected: boolean): void {
  Object.assign(byId("connection"), {
    textContent: connected ? "Connected" : "Not connected",
    className: connected ? "done" : "error",
  });
  byId("trouble").hidden = connected;
  byId("work").hidden = !connected;
  byId("studio").hidden = !connected;
}

function showSite(isWeb: boolean, granted: boolean): void {
  byId("site").hidden = !isWeb;
  byId("tasks").hidden = blockedBy !== null;
  byId("allow").hidden = granted || blockedBy !== null;
  byId("block").hidden = blockedBy !== null;
  Object.assign(byId("forget"), {
    hidden: !granted && !blockedBy,
    textContent: blockedBy ? "Unblock" : "Revoke",
  });
  const standing = granted ? "Tabreel may read and act here." : "Tabreel may read here, but not act.";
  byId("standing").textContent = blockedBy ? `${blockedBy} is blocked.` : standing;
}

async function changeSite(change: "allow" | "block" | "forget"): Promise<void> {
  const site = blockedBy ?? new URL(tab.url).origin;
  await request("sites", { change, site }).catch((error) => perform(() => Promise.reject(error)));
  await refresh();
}

async function read(following: Following): Promise<Outcome> {
  const { title, content, complete, warnings } = await request("read_page", { tab: tab.id }, following);
  const heading = title && !content.startsWith("# ") ? `# ${title.replace(/[\\`*_[\]<]/g, "\\$&")}\n\n` : "";
  const words = Array.from(content.matchAll(/[\p{L}\d]\S*/gu)).length.toLocaleString();
  return {
    status: `Read ${complete ? "all" : "part"} of it: ${words} words`,
    text: heading + content,
    warnings,
  };
}

async function readAndCopy(following: Following): Promise<Outcome> {
  const outcome = await read(following);
  await navigator.clipboard.writeText(outcome.text ?? "");
  return { ...outcome, status: `Copied. ${outcome.status}` };
}

async function ask(following: Following): Promise<Outcome> {
  const asked = { tabs: [tab.id], system_prompt: byId<HTMLInputElement>("prompt").value };
  const { answer, model, warnings } = await request("process_chrome_tab", asked, following);
  return { status: "Analysis complete", text: answer, by: `Answered by ${model}`, warnings };
}

const TASKS: Record<string, (following: Following) => Promise<Outcome>> = {
  read,
  copy: readAndCopy,
  save: (following) => save(tab.id, following),
  selection: () => saveSelection(tab.id),
  table: (following) => table(tab.id, following, 1),
  watch: () => offerWatch(tab.url, byId("title").textContent),
  capture,
  record: () => startRecording(tab.id, byId("title").textContent),
  finish: finishRecording,
};

// A second click would land on whatever the first has put there.
addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
for (const [id, task] of Object.entries(TASKS)) byId(id).onclick = () => perform(task);
byId("studio").onclick = () => openStudio("").catch((error) => perform(() => Promise.reject(error)));
byId("halt").onclick = stopActing;
byId("asking").onsubmit = (event) => {
  event.preventDefault();
  void perform(ask);
};
byId("copy-result").onclick = copyResult;
byId("stop").onclick = stop;
byId("settings").onclick = () => chrome.runtime.openOptionsPage();
for (const change of ["allow", "block", "forget"] as const) byId(change).onclick = () => changeSite(change);
void refresh();
void watchActivity();
