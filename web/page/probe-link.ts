// The isolated world's end of the line to the probe. Events cross worlds, synchronously, if they carry a string.

export const [ASK, ANSWER] = ["tabreel:ask", "tabreel:answer"];
export type Question = "activity" | "mark" | "formulas" | "framework" | "stop";

/** What the page's own scripts have under way. */
export interface Activity {
  /** The probe was there before the page's first script, so it has seen everything. */
  whole: boolean;
  /** The shortest delay among pending timers. */
  timer: number | null;
  /** The same, among timers that the page set in answer to what we did since the last mark. */
  answer: number | null;
  /** How often since the last mark the page has left work for its next task or frame, as frameworks do with rendering. */
  queued: number;
  socket: boolean;
  /** The latest request to the page's own server since the last mark failed. */
  failed: boolean;
  /** It is passing work on from one task to the next, as a framework does with a long rendering. */
  posting: boolean;
  requests: { url: string; age: number }[];
  work: Work[];
}

/** Something that an input has set off, and that has not ended. Times are in milliseconds. */
export interface Work {
  kind: "task" | "timer" | "request" | "write" | "reply";
  /** The input is the last one. */
  latest: boolean;
  /** Since the input. */
  since: number;
  age: number;
  /** How often the way here has gone round a loop. */
  round: number;
  /** A server has answered on the way here. */
  answered: boolean;
  delay?: number;
  url?: string;
  /** Since the last message that may be the reply. */
  heard: number | null;
}

function ask(question: Question, hear: (answer: string, from: EventTarget | null) => void = () => {}): void {
  const listener = (event: Event) => hear(String((event as CustomEvent).detail), event.target);
  addEventListener(ANSWER, listener, true);
  dispatchEvent(new CustomEvent(ASK, { detail: question }));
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

/** Frameworks mark elements with properties, which only the page's own world can see. */
export function framework(): string | null {
  let heard: string | null = null;
  ask("framework", (name) => {
    heard = name.slice(0, 20).toWellFormed();
  });
  return heard;
}
