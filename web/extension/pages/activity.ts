// The popup's one running task: its progress, its outcome and its Stop button.

import { advise, plain, remedyFor } from "../../advice";
import type { Following } from "../../failure";
import { toHtml } from "../../markdown";
import { byId, make, withCode } from "./elements";
import { failureOf } from "./host";
import { remedyButton } from "./studio";

export interface Outcome {
  status: string;
  /** Markdown, which is what Copy takes. */
  text?: string;
  /** Who or what it is from. */
  by?: string;
  warnings?: { message: string }[];
  /** What can be done next. */
  buttons?: HTMLElement[];
}

/** More than this makes the popup slow; Copy still takes all of it. */
const PREVIEW = 20_000;

let running: AbortController | null = null;
let copyable = "";

/** `work` returns what to show. Until it does, no other task can start. */
export async function perform(work: (following: Following) => Promise<Outcome>): Promise<void> {
  if (running) return;
  running = new AbortController();
  setBusy(true);
  show({ status: "Starting..." }, "busy");
  const onProgress = (phase: string, message: string) => {
    if (phase === "text") showText(copyable + message);
    else byId("status").textContent = message;
  };
  try {
    const outcome = await work({ onProgress, signal: running.signal });
    show(outcome, outcome.warnings?.length ? "warning" : "done");
  } catch (error) {
    const failure = failureOf(error);
    const { message, hint, remedy } = advise(failure);
    const [text, buttons] = [copyable, remedy ? [remedyButton(remedy)] : []];
    if (failure.kind === "cancelled")
      show({ status: text ? "Stopped, so this answer is not whole." : "Stopped.", text }, "");
    else
      show(
        { status: `Error: ${message}`, text, warnings: hint ? [{ message: hint }] : [], buttons },
        "error",
      );
  } finally {
    running = null;
    setBusy(false);
  }
}

export function stop(): void {
  running?.abort();
}

export async function copyResult(): Promise<void> {
  await navigator.clipboard.writeText(copyable);
  byId("copy-result").textContent = "Copied";
}

function setBusy(busy: boolean): void {
  byId<HTMLFieldSetElement>("tasks").disabled = busy;
  byId("stop").hidden = !busy;
}

function show({ status, text = "", by = "", warnings = [], buttons = [] }: Outcome, tone: string): void {
  Object.assign(byId("activity"), { hidden: false, className: tone });
  byId("status").textContent = status;
  byId("by").textContent = by;
  byId("notes").replaceChildren(
    ...warnings.map(({ message }) => make("li", {}, ...withCode(plain(message)))),
  );
  const remedy = remedyFor(warnings.map(({ message }) => message));
  byId("next").replaceChildren(...(remedy ? [remedyButton(remedy)] : []), ...buttons);
  showText(text);
}

function showText(text: string): void {
  copyable = text;
  byId("output").innerHTML = toHtml(
    text.length > PREVIEW ? `${text.slice(0, PREVIEW)}\n\n*Copy takes the rest too.*` : text,
  );
  byId("copy-result").textContent = "Copy";
  byId("result").hidden = !text;
}
