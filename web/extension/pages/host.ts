// Requests from our own pages to the host, by way of the worker.

import { type Failure, type Following, Refused } from "../../failure";
import type { Operations } from "../../operations";
import type { PageNews } from "../messages";

export type Sites = Operations["sites"]["output"];

/** `crates/tabreel/src/host/pages.rs` answers these, beside the operations that anyone may call. */
interface Requests extends Operations {
  site_state: {
    request: { url: string };
    output: { browser: string; version: string; granted: boolean; blocked_by: string | null };
  };
  start_recording: { request: { tab: string; name: string }; output: null };
  save_selection: {
    request: { tab: string };
    output: { saved: Operations["save_card"]["output"]; highlight: { id: string; text: string } };
  };
  studio_link: { request: object; output: string };
  stop_recording: {
    request: object;
    output: { script: string; steps: string[]; warnings?: { kind: string; message: string }[] };
  };
}

export function request<Name extends keyof Requests>(
  operation: Name,
  given: Requests[Name]["request"],
  { onProgress, signal }: Following = {},
): Promise<Requests[Name]["output"]> {
  const port = chrome.runtime.connect();
  return new Promise<Requests[Name]["output"]>((resolve, reject) => {
    const fail = (kind: string, message: string, hint: string) =>
      reject(new Refused({ kind, message, hint }));
    signal?.addEventListener("abort", () => fail("cancelled", "Stopped.", ""));
    port.onDisconnect.addListener(() => fail("no_host", "The extension was restarted.", "Try again."));
    port.onMessage.addListener((news: PageNews) => {
      if ("progress" in news) onProgress?.(news.progress.phase, news.progress.message);
      else if ("error" in news) reject(new Refused(news.error));
      else resolve(news.result as Requests[Name]["output"]);
    });
    port.postMessage({ operation, arguments: given });
  }).finally(() => port.disconnect());
}

export function failureOf(error: unknown): Failure {
  return error instanceof Refused ? error.failure : { kind: "internal", message: String(error), hint: "" };
}
