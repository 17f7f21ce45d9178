// The browsers' APIs fail with sentences. This gives them the kinds that `crates/browser/src/cdp/connection.rs` knows.

type Kind = "" | "closed" | "crashed" | "navigated" | "discarded" | "restricted" | "no_debugger" | "script";

const SIGNS: [RegExp, Kind][] = [
  [/No tab with|Invalid tab ID|tab was closed/i, "closed"],
  [
    /No frame with id|Frame with ID \d+ was removed|No document with|not ready|Invalid frame ID|Frame not found|Actor .* destroyed|no longer active/i,
    "navigated",
  ],
  [/Debugger is not attached|Detached while handling|Another debugger/i, "no_debugger"],
  [
    /Cannot access|Missing host permission|cannot be scripted|showing error page|ExtensionsSettings policy/i,
    "restricted",
  ],
];

export class Fault extends Error {
  constructor(
    readonly kind: Kind,
    message: string,
  ) {
    super(message);
  }

  static from(error: unknown): Fault {
    if (error instanceof Fault) return error;
    const message = error instanceof Error ? error.message : String(error);
    return new Fault(SIGNS.find(([sign]) => sign.test(message))?.[1] ?? "", message);
  }

  toWire(): object {
    return { kind: this.kind, message: this.message };
  }
}
