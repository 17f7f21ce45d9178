// Navigation in a browser that has no debugger. Each document's request and response is held until the host has decided.

import type { Message } from "./link";

type Verdict = "go" | "stop" | "take";
type Details = chrome.webRequest.OnHeadersReceivedDetails & { ip?: string };

/** Firefox's way to a response's body. */
interface BodyFilter {
  ondata(event: { data: ArrayBuffer }): void;
  onstop(): void;
  close(): void;
}

interface Steered {
  /** The largest body that is taken. */
  most: number;
  /** Ends the navigation that we began. */
  end?: (error: string | null) => void;
  isTakingBody?: boolean;
}

const steered = new Map<number, Steered>();
const holds = new Map<number, { tab: number; settle(verdict: Verdict): void }>();
let lastHold = 0;
let tell: (tab: number, news: object) => void = () => {};

export async function steer({ tab, most }: { tab: number; most: number }): Promise<void> {
  steered.set(tab, { most });
}

export async function navigate({
  tab,
  url,
}: {
  tab: number;
  url: string;
}): Promise<{ error: string | null }> {
  const { promise, resolve } = Promise.withResolvers<string | null>();
  Object.assign(steered.get(tab) ?? {}, { end: resolve, isTakingBody: false });
  await chrome.tabs.update(tab, { url });
  return { error: await promise };
}

export async function decide({ hold, verdict }: { hold: number; verdict: Verdict }): Promise<void> {
  holds.get(hold)?.settle(verdict);
  holds.delete(hold);
}

/** What is still held has not been allowed. */
export function stopSteering(tab: number): void {
  ended(tab, "NS_BINDING_ABORTED");
  steered.delete(tab);
  for (const [hold, held] of holds) if (held.tab === tab) void decide({ hold, verdict: "stop" });
}

export function steeredTabs(): number[] {
  return Array.from(steered.keys());
}

export function forwardNavigations(send: (event: Message) => void): void {
  tell = (tab, params) => send({ tab, sessionId: `${tab}:steering`, method: "Tabreel.steering", params });
  const documents: chrome.webRequest.RequestFilter = {
    urls: ["<all_urls>"],
    types: ["main_frame", "sub_frame"],
  };
  // Firefox waits for a promise, which Chrome's types do not know.
  chrome.webRequest.onBeforeRequest.addListener(holdRequest as never, documents, ["blocking"]);
  chrome.webRequest.onHeadersReceived.addListener(holdResponse as never, documents, [
    "blocking",
    "responseHeaders",
  ]);
  chrome.webRequest.onErrorOccurred.addListener(({ tabId, frameId, error }) => {
    if (frameId === 0) ended(tabId, error);
  }, documents);
  for (const event of [chrome.webNavigation.onCommitted, chrome.webNavigation.onReferenceFragmentUpdated]) {
    event.addListener(({ tabId, frameId, url }) => {
      if (frameId === 0 && url !== "about:blank" && !steered.get(tabId)?.isTakingBody) ended(tabId, null);
    });
  }
  chrome.tabs.onRemoved.addListener(stopSteering);
}

function ended(tab: number, error: string | null): void {
  if (!steered.has(tab)) return;
  tell(tab, { stage: "end" });
  steered.get(tab)?.end?.(error);
}

function ask({ tabId: tab, url, type }: Details, news: object): Promise<Verdict> {
  const hold = ++lastHold;
  tell(tab, { ...news, hold, url, top: type === "main_frame" });
  return new Promise((settle) => holds.set(hold, { tab, settle }));
}

function holdRequest(details: Details): Promise<object> | undefined {
  if (!steered.has(details.tabId)) return;
  return ask(details, { stage: "request" }).then((verdict) => ({ cancel: verdict === "stop" }));
}

function holdResponse(details: Details): Promise<object> | undefined {
  const { tabId, statusCode: status, ip, responseHeaders = [] } = details;
  if (!steered.has(tabId)) return;
  const header = (wanted: string) =>
    responseHeaders.find(({ name }) => name.toLowerCase() === wanted)?.value ?? "";
  const [kind, disposition] = [header("content-type"), header("content-disposition")];
  return ask(details, { stage: "response", status, ip: ip || null, kind, disposition }).then((verdict) => {
    if (verdict !== "take") return { cancel: verdict === "stop" };
    takeBody(details, kind);
    // As an empty page, it is neither downloaded nor given to a viewer.
    const others = responseHeaders.filter(({ name }) => !/^content-(type|disposition)$/i.test(name));
    return { responseHeaders: [...others, { name: "Content-Type", value: "text/html" }] };
  });
}

function takeBody({ tabId: tab, requestId }: Details, kind: string): void {
  const state = Object.assign(steered.get(tab) ?? { most: 0 }, { isTakingBody: true });
  const firefox = chrome.webRequest as unknown as { filterResponseData(id: string): BodyFilter };
  const [filter, pieces] = [firefox.filterResponseData(requestId), [] as ArrayBuffer[]];
  let size = 0;
  const finish = (base64: string | null) => {
    filter.close();
    tell(tab, { stage: "body", base64, kind });
    ended(tab, null);
  };
  filter.ondata = ({ data }) => {
    pieces.push(data);
    size += data.byteLength;
    if (size > state.most) finish(null);
  };
  filter.onstop = async () => {
    const bytes = new Uint8Array(await new Blob(pieces).arrayBuffer());
    finish((bytes as unknown as { toBase64(): string }).toBase64());
  };
}
