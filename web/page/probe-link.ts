// The isolated world's end of the line to the probe. Events cross worlds, synchronously, if they carry a string.

import type { Activity } from "./messages";

export const [ASK, ANSWER] = ["tabreel:ask", "tabreel:answer"];
export type Question =
  "activity" | "mark" | "formulas" | "editor" | "rich" | "listeners" | "framework" | "stop";

type Hear = (answer: string, from: EventTarget | null) => void;

function ask(question: Question, hear: Hear = () => {}, about: EventTarget = window): void {
  const listener = (event: Event) =>
    hear(String((event as CustomEvent).detail), event.composedPath()[0] ?? null);
  addEventListener(ANSWER, listener, true);
  about.dispatchEvent(new CustomEvent(ASK, { detail: question, bubbles: true, composed: true }));
  removeEventListener(ANSWER, listener, true);
}

export function tell(question: "mark" | "stop"): void {
  ask(question);
}

/** The page can forge this answer, so its shape is enforced; the worst that it can cause is a bounded wait. */
export function activity(): Activity | null {
  let heard: Activity | null = null;
  const delay = (value: unknown) => (typeof value === "number" ? Math.max(0, value) : null);
  ask("activity", (answer) => {
    try {
      const said = JSON.parse(answer) as Activity;
      heard = {
        whole: said.whole === true,
        timer: delay(said.timer),
        answer: delay(said.answer),
        queued: delay(said.queued) ?? 0,
        socket: said.socket === true,
        failed: said.failed === true,
        posting: said.posting === true,
        work: said.work,
        requests: said.requests.map(({ url, age }) => ({
          url: String(url).toWellFormed(),
          age: delay(age) ?? 0,
        })),
      };
    } catch {
      heard = null;
    }
  });
  return heard;
}

/** MathJax 3 keeps a formula's TeX in its own objects only. */
export function formulaSources(): Map<EventTarget, string> {
  const sources = new Map<EventTarget, string>();
  ask("formulas", (source, from) => from && sources.set(from, source));
  return sources;
}

/** What the editor that drew these lines says that it holds. */
export function editorText(lines: Element, kind: "editor" | "rich" = "editor"): string | null {
  const heard: string[] = [];
  ask(kind, (text) => heard.push(text.toWellFormed()), lines);
  return heard[0] ?? null;
}

/** Frameworks mark elements with properties, which only the page's own world can see. */
export function framework(): string | null {
  let heard: string | null = null;
  ask("framework", (name) => {
    heard = name.slice(0, 20).toWellFormed();
  });
  return heard;
}

/** What `listeners.ts` has found since the last call. */
export function takeListeners(): EventTarget[] {
  const found: EventTarget[] = [];
  ask("listeners", (_, from) => from && found.push(from));
  return found;
}
