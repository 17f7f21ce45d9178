// The worker relays: between the host and the browser's APIs, and between the host and our own pages.

import type { Activity, PageNews, PageRequest } from "../messages";
import { showActivity } from "./activity";
import { browserName, HAS_DEBUGGER } from "./browser";
import { attach, command, forwardEvents, heardSince } from "./debugger";
import { Fault } from "./fault";
import { hold } from "./linger";
import { Link, type Message } from "./link";
import { forwardReports, startRecording } from "./recording";
import { call, childFrame, probe } from "./scripting";
import { offerToSaveSelections } from "./selection";
import { decide, forwardNavigations, navigate, steer } from "./steering";
import { closeTab, isOpen, keepTab, listTabs, openedBy, openTab, release, releaseAll } from "./tabs";

const METHODS: Record<string, (params: never) => Promise<unknown>> = {
  "Tabreel.tabs": listTabs,
  "Tabreel.open": openTab,
  "Tabreel.release": release,
  "Tabreel.keep": keepTab,
  "Tabreel.close": closeTab,
  "Tabreel.isOpen": isOpen,
  "Tabreel.opened": openedBy,
  "Tabreel.record": startRecording,
  // Here, where a release is sure to follow, and not in `call`, which may still be going on after one.
  "Tabreel.call": (asked: Parameters<typeof call>[0]) => {
    hold(asked.tab);
    return call(asked);
  },
  "Tabreel.probe": probe,
  "Tabreel.childFrame": childFrame,
  "Tabreel.attach": attach,
  "Tabreel.steer": steer,
  "Tabreel.navigate": navigate,
  "Tabreel.decide": decide,
  "Tabreel.heardSince": heardSince,
  "Tabreel.reload": async () => setTimeout(() => chrome.runtime.reload(), 50),
};

const pages = new Map<number, (news: PageNews) => void>();
let lastRequest = 0;
let greeted = Promise.resolve();
/** What the last host left has been put back. */
let tidied = Promise.resolve();

const link = new Link({
  opened() {
    showActivity({ doing: [], recording: null });
    greeted = tidied.then(releaseAll).then(greet);
  },
  received: (message) => void receive(message),
  closed() {
    tidied = releaseAll().catch(() => {});
    showActivity({ doing: [], recording: null });
    for (const request of pages.keys()) tellPage(request, { error: link.failure() });
  },
});

async function receive({ id, method = "", params, sessionId }: Message): Promise<void> {
  if (method === "Tabreel.news") {
    const { request, news } = params as { request: number; news: PageNews };
    return tellPage(request, news);
  }
  if (method === "Tabreel.activity") return showActivity(params as Partial<Activity>);
  // An answer that outlives its host must not reach the next one, which numbers its requests afresh.
  const reply = link.sender();
  try {
    const handler = sessionId ? () => command(sessionId, method, params) : METHODS[method];
    if (!handler) throw new Fault("", `the extension does not know ${method}`);
    reply({ id, result: (await handler(params as never)) ?? {} });
  } catch (error) {
    reply({ id, error: Fault.from(error).toWire() });
  }
}

/** The id names this run of this profile, so a tab's id is never that of an earlier one. */
async function greet(): Promise<void> {
  const stored = await chrome.storage.session.get<{ id?: string; focused?: number }>(["id", "focused"]);
  const id = stored.id ?? crypto.randomUUID().slice(0, 5);
  const focused = stored.focused ?? Date.now();
  await chrome.storage.session.set({ id, focused });
  const build = chrome.runtime.getManifest().version_name;
  const hello = { id, name: browserName(), extension: build, focused, lacks_debugger: !HAS_DEBUGGER };
  link.send({ method: "Tabreel.hello", params: hello });
}

async function noteFocus(): Promise<void> {
  await greeted;
  await chrome.storage.session.set({ focused: Date.now() });
  await greet();
}

function tellPage(request: number, news: PageNews): void {
  pages.get(request)?.(news);
  if (!("progress" in news)) pages.delete(request);
}

async function askHost(request: number, asked: PageRequest, hear: (news: PageNews) => void): Promise<void> {
  pages.set(request, hear);
  link.open();
  await greeted;
  link.send({ method: "Tabreel.request", params: { request, ...asked } });
}

offerToSaveSelections({
  async nameOf(tab) {
    await greeted;
    return `${(await chrome.storage.session.get<{ id?: string }>("id")).id}-${tab.toString(36)}`;
  },
  request: (asked, hear) => askHost(++lastRequest, asked, hear),
});

chrome.runtime.onConnect.addListener((port) => {
  // Code in a web page's isolated world can connect too, and must not be able to change grants.
  if (port.sender?.origin !== location.origin) return port.disconnect();
  const request = ++lastRequest;
  port.onMessage.addListener(async (asked: PageRequest) => {
    if (asked.operation === "stop") return link.send({ method: "Tabreel.stop" });
    await askHost(request, asked, (news) => port.postMessage(news));
  });
  port.onDisconnect.addListener(() => {
    if (pages.delete(request)) link.send({ method: "Tabreel.cancel", params: { request } });
  });
});

chrome.windows.onFocusChanged.addListener((window) => {
  if (window !== chrome.windows.WINDOW_ID_NONE) void noteFocus();
});
chrome.tabs.onActivated.addListener(() => void noteFocus());
(HAS_DEBUGGER ? forwardEvents : forwardNavigations)((event) => link.send(event));
forwardReports((event) => link.send(event));

// Each of these starts a worker that was stopped. A packed extension's alarm is held to every 30 s.
chrome.runtime.onStartup.addListener(() => link.open());
chrome.alarms.onAlarm.addListener(() => link.open());
void chrome.alarms.create("link", { periodInMinutes: 0.05 });
link.open();
