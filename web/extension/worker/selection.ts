// Saving the selection from the context menu and by its shortcut.

import type { PageNews, PageRequest } from "../messages";
import { showOutcome } from "./activity";

const SAVE = "save-selection";
const SAVE_WITH_NOTE = "save-selection-with-note";
const TITLES = { [SAVE]: "Save selection", [SAVE_WITH_NOTE]: "Save selection with a note" };

interface Host {
  /** The id by which the host knows a tab. */
  nameOf(tab: number): Promise<string>;
  request(asked: PageRequest, hear: (news: PageNews) => void): Promise<unknown>;
}

export function offerToSaveSelections(host: Host): void {
  chrome.runtime.onInstalled.addListener(async () => {
    await chrome.contextMenus.removeAll();
    for (const [id, title] of Object.entries(TITLES))
      chrome.contextMenus.create({ id, title, contexts: ["selection"] });
  });
  chrome.contextMenus.onClicked.addListener(({ menuItemId, selectionText }, tab) => {
    void save(host, String(menuItemId), tab, selectionText);
  });
  chrome.commands.onCommand.addListener((command, tab) => void save(host, command, tab));
}

async function save(host: Host, command: string, given?: chrome.tabs.Tab, text?: string): Promise<void> {
  // A PDF's viewer is no tab of its own.
  const isTab = given?.id !== undefined && given.id >= 0;
  const [tab] = isTab ? [given] : await chrome.tabs.query({ active: true, lastFocusedWindow: true });
  if (tab?.id === undefined) return;
  const note = command === SAVE_WITH_NOTE ? await askForNote(tab.id) : "";
  if (note === null) return;
  const asked = { tab: await host.nameOf(tab.id), note, text };
  await host.request({ operation: "save_selection", arguments: asked }, (news) => {
    if ("result" in news) showOutcome(true, "The selection is saved in the library.");
    if ("error" in news)
      showOutcome(false, `The selection was not saved: ${news.error.message}. ${news.error.hint}`);
  });
}

/** In the browser's own dialog, which the page cannot read. Null if the user cancels it. */
async function askForNote(tabId: number): Promise<string | null> {
  const func = () => prompt("Tabreel: a note on this selection");
  const answers = await chrome.scripting.executeScript({ target: { tabId }, func }).catch(() => null);
  return answers ? (answers[0]?.result ?? null) : "";
}
