// Runs in the page's own world, and tells whether its scripts have a timer or a request under way.
// Without it, "nothing more is coming" could only be learnt by waiting. It undoes itself when the read ends.

import { textOfEditor, textOfRichEditor } from "./editor-models";
import type { Activity } from "./messages";
import { ANSWER, ASK, type Question } from "./probe-link";
import * as work from "./work";

interface Timer {
  delay: number;
  /** The mark in force when this timer, or the first in its chain, was set. */
  mark: number;
}

interface MathJaxWindow {
  MathJax?: { startup?: { document?: { math?: Iterable<{ math: string; typesetRoot?: Element }> } } };
}

const LONGEST_DELAY = 10_000;
const FRAME = 16;
/** A view transition changes the page only once the browser has a picture of it. */
const TRANSITION_START = 300;

function install(): void {
  const whole = document.readyState === "loading" && document.scripts.length === 0;
  const timers = new Map<unknown, Timer>();
  const requests = new Map<object, { url: string; started: number }>();
  const opened = new WeakMap<object, unknown[]>();
  const undo: (() => void)[] = [];
  const stopped = new AbortController();
  const [later, cancel] = [window.setTimeout.bind(window), window.clearTimeout.bind(window)];
  let [mark, socket, postedAt, failed, queued, stopping] = [0, false, -Infinity, false, 0, 0];
  let running: Timer | null = null;

  type Call = (...args: unknown[]) => unknown;
  function wrap(owner: object, name: string, handler: ProxyHandler<Call>): void {
    const original = Reflect.get(owner, name) as Call;
    const proxy = new Proxy(original, handler);
    Reflect.set(owner, name, proxy);
    undo.push(() => Reflect.get(owner, name) === proxy && Reflect.set(owner, name, original));
  }
  function after(owner: object, name: string, note: (self: never, args: unknown[], result: unknown) => void) {
    wrap(owner, name, {
      apply(call, self, args) {
        const result = Reflect.apply(call, self, args);
        note(self as never, args, result);
        return result;
      },
    });
  }
  /** Returns what to call with the status, which is 0 if no answer came. */
  function begin(key: object, method: unknown, address: unknown): (status: number) => void {
    const writes = !/^(get|head)$/i.test(String(method));
    const [url, since, cause] = [URL.parse(String(address), location.href), mark, work.ofRequest(writes)];
    const answered = cause && { ...cause, answered: true };
    requests.set(key, { url: url?.href ?? "", started: work.now() });
    work.begin(key, writes ? "write" : "request", cause, { url: url?.href });
    if (answered) work.carry(key, answered);
    return (status) => {
      requests.delete(key);
      work.end(key);
      work.enter(answered);
      if (since === mark && url?.origin === origin) failed = status === 0 || status === 429 || status >= 500;
    };
  }

  for (const name of ["setTimeout", "setInterval"]) {
    wrap(window, name, {
      apply(call, self, [callback, wait, ...rest]) {
        const timer = { delay: Number(wait) || 0, mark: running?.mark ?? mark };
        if (typeof callback !== "function" || timer.delay > LONGEST_DELAY) {
          return Reflect.apply(call, self, [callback, wait, ...rest]);
        }
        let cause = work.after(work.current(), timer.delay);
        const run = (...args: unknown[]) => {
          work.enter(cause);
          if (name === "setTimeout") timers.delete(id);
          cause = name === "setTimeout" ? undefined : work.after(cause, Math.max(timer.delay, 5));
          work.begin(id, "timer", cause, { delay: timer.delay });
          running = timer;
          try {
            return Reflect.apply(callback, window, args);
          } finally {
            running = null;
          }
        };
        const id: unknown = Reflect.apply(call, self, [run, wait, ...rest]);
        timers.set(id, timer);
        work.begin(id, "timer", cause, { delay: timer.delay });
        return id;
      },
    });
  }
  for (const name of ["clearTimeout", "clearInterval"])
    after(window, name, (_, [id]) => timers.delete(id) && work.end(id));
  function queues(owner: object, name: string, delay: number): void {
    wrap(owner, name, {
      apply(call, self, [callback, ...rest]) {
        const cause = typeof callback === "function" ? work.after(work.current(), delay) : undefined;
        const run = (...args: unknown[]) => {
          work.end(run);
          work.enter(cause);
          return callback(...args);
        };
        queued += 1;
        const wait = Number(rest[0]?.delay) || 0;
        work.begin(run, wait ? "timer" : "task", cause, { delay: wait });
        // It may be cancelled.
        if (cause) later(() => work.end(run), wait + 100);
        return Reflect.apply(call, self, [cause ? run : callback, ...rest]);
      },
    });
  }
  queues(window, "requestAnimationFrame", FRAME);
  queues(window, "requestIdleCallback", FRAME);
  if ("Scheduler" in window) queues(Object.getPrototypeOf(scheduler), "postTask", 0);
  const notePost = (port: object): undefined => {
    [queued, postedAt] = [queued + 1, work.now()];
    work.posted(port, later);
  };
  after(MessagePort.prototype, "postMessage", notePost);
  // Through a wrapper, a frame's message would seem to come from this window. Asking for the function is sign enough.
  const { postMessage } = window;
  const restore = (value: unknown) =>
    Reflect.defineProperty(window, "postMessage", { value, writable: true });
  Reflect.defineProperty(window, "postMessage", { get: () => notePost(window) ?? postMessage, set: restore });
  undo.push(() => restore(window.postMessage));
  after(Document.prototype, "startViewTransition", (_, __, transition) => {
    const end = () => timers.delete(transition);
    timers.set(transition, { delay: TRANSITION_START, mark });
    (transition as ViewTransition).updateCallbackDone.then(end, end);
  });
  wrap(window, "fetch", {
    apply(call, self, args) {
      const [asked, options] = args as [unknown, RequestInit?];
      const { url, method } = asked instanceof Request ? asked : { url: asked, method: "get" };
      const end = begin({}, options?.method ?? method, url);
      let status = 0;
      const note = (response: Response) => {
        status = response.status;
        return response;
      };
      return (Reflect.apply(call, self, args) as Promise<Response>).then(note).finally(() => end(status));
    },
  });
  for (const name of ["json", "text"]) {
    wrap(Response.prototype, name, {
      apply(call, self, args) {
        const [cause, body] = [work.current(), Reflect.apply(call, self, args) as Promise<unknown>];
        work.begin(self, "request", cause, { url: self.url });
        return body.finally(() => {
          work.end(self);
          work.enter(cause);
        });
      },
    });
  }
  after(XMLHttpRequest.prototype, "open", (self: object, args) => opened.set(self, args));
  after(XMLHttpRequest.prototype, "send", (self: XMLHttpRequest) => {
    if (self.readyState === self.DONE) return;
    const [method, address] = opened.get(self) ?? [];
    const end = begin(self, method, address);
    self.addEventListener("loadend", () => end(self.status), { once: true });
  });
  after(WebSocket.prototype, "send", work.sent);
  after(Worker.prototype, "postMessage", work.sent);
  for (const name of ["WebSocket", "EventSource", "Worker"]) {
    wrap(window, name, {
      construct(call, args, target) {
        socket = true;
        return Reflect.construct(call, args, target);
      },
    });
  }

  function report(): Activity {
    const now = work.now();
    const soonest = (among: Timer[]) =>
      among.reduce<number | null>((a, t) => Math.min(a ?? t.delay, t.delay), null);
    const pending = Array.from(timers.values());
    const answer = soonest(pending.filter((t) => t.mark === mark));
    const open = Array.from(requests.values(), ({ url, started }) => ({ url, age: now - started }));
    const signs = { whole, queued, socket, failed, posting: now - postedAt < 50 };
    return { ...signs, timer: soonest(pending), answer, requests: open, work: work.report() };
  }
  function reply(from: EventTarget, detail: string): void {
    from.dispatchEvent(new CustomEvent(ANSWER, { detail }));
  }
  /** Whoever comes next has to hear of what an input has left under way. */
  function stop(): void {
    if (work.report().some(({ since = 0 }) => since < LONGEST_DELAY)) {
      stopping = later(stop, 1000);
      return;
    }
    stopped.abort();
    for (const step of undo) step();
  }
  function listen(event: Event): void {
    const question = (event as CustomEvent<Question>).detail;
    cancel(stopping);
    if (question === "activity") reply(window, JSON.stringify(report()));
    if (question === "mark") {
      [mark, failed, queued] = [mark + 1, false, 0];
      work.noteInput();
    }
    if (question === "stop") stop();
    if (question === "framework") {
      const keys = Array.from(document.querySelectorAll("body, body *"))
        .slice(0, 200)
        .flatMap(Object.keys)
        .join();
      const marks = {
        React: /__react|_reactRoot/,
        Vue: /__vue|_vnode/,
        Angular: /__ngContext/,
        Svelte: /__svelte/,
      };
      for (const [name, mark] of Object.entries(marks)) if (mark.test(keys)) reply(window, name);
    }
    const read = question === "editor" ? textOfEditor : question === "rich" ? textOfRichEditor : undefined;
    const text = read?.(event.composedPath());
    if (text !== undefined) reply(window, text);
    if (question === "formulas") {
      for (const { math, typesetRoot } of (window as MathJaxWindow).MathJax?.startup?.document?.math ?? []) {
        if (typesetRoot && !math.trimStart().startsWith("<")) reply(typesetRoot, math);
      }
    }
  }
  addEventListener(ASK, listen, { signal: stopped.signal });
  work.watchInputs(stopped.signal);
}

let present = false;
const hear = () => {
  present = true;
};
addEventListener(ANSWER, hear);
dispatchEvent(new CustomEvent(ASK, { detail: "activity" }));
removeEventListener(ANSWER, hear);
if (!present) install();
