// The native port to the host. `crates/tabreel/src/host/native.rs` is the other end.

import type { Failure } from "../messages";

export interface Message {
  id?: number;
  method?: string;
  params?: object;
  sessionId?: string;
  result?: unknown;
  error?: object;
  /** Whose event this is. */
  tab?: number;
}

/** A long message travels as pieces of its JSON. */
interface Piece {
  piece: string;
  last: boolean;
}

interface Listener {
  opened(): void;
  received(message: Message): void;
  closed(): void;
}

const HOST = "dev.tabreel.host";
const PIECE = 1 << 20;
const QUICK_RETRIES = 4;

export class Link {
  private port: chrome.runtime.Port | null = null;
  private reason = "";
  private failures = 0;

  constructor(private readonly listener: Listener) {}

  open(): void {
    if (this.port) return;
    const port = chrome.runtime.connectNative(HOST);
    const opened = Date.now();
    let pieces = "";
    this.port = port;
    port.onMessage.addListener((message: Message | Piece) => {
      if (!("piece" in message)) return this.listener.received(message);
      pieces += message.piece;
      if (!message.last) return;
      const whole = JSON.parse(pieces) as Message;
      pieces = "";
      this.listener.received(whole);
    });
    port.onDisconnect.addListener(() => {
      this.reason = (chrome.runtime.lastError ?? (port as { error?: Error }).error)?.message ?? "";
      this.port = null;
      this.failures = Date.now() - opened > 1000 ? 0 : this.failures + 1;
      this.listener.closed();
      // After these, the worker's alarm goes on trying.
      if (this.failures < QUICK_RETRIES) setTimeout(() => this.open(), 50 * 3 ** this.failures);
    });
    this.listener.opened();
  }

  send(message: Message): void {
    this.sender()(message);
  }

  /** Sends to the present host, and to no later one. */
  sender(): (message: Message) => void {
    const { port } = this;
    return (message) => {
      if (!port || port !== this.port) return;
      const json = JSON.stringify(message);
      if (json.length <= PIECE) return port.postMessage(message);
      for (let start = 0, end = 0; start < json.length; start = end) {
        end = Math.min(json.length, start + PIECE);
        if (/[\ud800-\udbff]/.test(json.charAt(end - 1))) end += 1;
        port.postMessage({ piece: json.slice(start, end), last: end >= json.length });
      }
    };
  }

  failure(): Failure {
    if (/not found|No such native application/i.test(this.reason)) {
      const hint =
        "Run `tabreel setup` in a terminal. Most Snap and Flatpak browsers cannot start it at all.";
      return { kind: "no_host", message: "Tabreel is not set up for this browser.", hint };
    }
    if (/forbidden/i.test(this.reason)) {
      const hint = `Run \`tabreel setup --extension-id ${chrome.runtime.id}\` in a terminal.`;
      return { kind: "no_host", message: "Tabreel does not know this copy of the extension.", hint };
    }
    const message = `The tabreel program is not running. ${this.reason}`;
    return { kind: "no_host", message, hint: "Run `tabreel doctor` in a terminal." };
  }
}
