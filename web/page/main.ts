// The entry point in a frame's isolated world. Requests and answers are JSON.

import { record } from "./act/recorder";
import { act } from "./act/requests";
import { domSnapshot, elementOf } from "./act/snapshot";
import type { Colour } from "./colour";
import { adoptRoot } from "./dom";
import { download } from "./download";
import { noteEditors } from "./editors";
import { frameElement, frameShownBy, placeInParent } from "./frames";
import { Gathering } from "./gather";
import { noteSplitGrids } from "./grid-cells";
import { Watch } from "./load-state";
import type { Request, Snapshot } from "./messages";
import { navigationTiming } from "./navigation";
import { framework, tell } from "./probe-link";
import { Scope, showRow } from "./scope";
import { selected } from "./selection";
import { setBackdrop, Walker } from "./walker";

interface PageScript {
  call(request: Request): Promise<string>;
  adoptRoot(root: ShadowRoot): void;
  frameElement(id: number): Element | undefined;
}

declare global {
  var tabreel: PageScript | undefined;
}

/** If the reader dies in mid-read, the page puts itself back after this long. */
const ABANDONED_AFTER = 20_000;
const MOST_CHARACTERS = 128 * 1024 * 1024;

class Reading {
  readonly watch = new Watch();
  gathering = new Gathering(this.watch);
  walker = new Walker();
}

let reading: Reading | null = null;
let abandoned: ReturnType<typeof setTimeout> | undefined;

async function finish(): Promise<null> {
  const ended = reading;
  reading = null;
  ended?.watch.stop();
  await ended?.gathering.restore();
  if (!reading) tell("stop");
  return null;
}

function noteComponents(watch: Watch): void {
  watch.catchUp();
  noteEditors(watch.roots);
  noteSplitGrids(watch.roots);
}

function snapshot(current: Reading): Snapshot {
  noteComponents(current.watch);
  current.walker = current.gathering.newWalker();
  const { walker } = current;
  const sight = walker.sightWithin(null);
  if (sight && document.documentElement) walker.walk(document.documentElement, sight);
  return {
    ...walker.tree,
    url: location.href,
    origin,
    base: document.baseURI,
    status: navigationTiming()?.responseStatus ?? 0,
    changes: current.watch.changes,
    suspects: walker.vacant.length + walker.faded.length,
  };
}

function answer(request: Request): unknown {
  if (request.op === "place") return placeInParent();
  if (request.op === "frame_of") return frameShownBy(request.element, request.children);
  if (request.op === "download") return download(request.address ?? location.href, request.most);
  if (request.op === "selected") return selected();
  if (request.op === "record") return record(request.on);
  clearTimeout(abandoned);
  if (request.op === "finish") return finish();
  abandoned = setTimeout(finish, ABANDONED_AFTER);
  reading ??= new Reading();
  const { watch, gathering, walker } = reading;
  switch (request.op) {
    case "load_state":
      return Promise.resolve(request.after && answer(request.after)).then((said) => [
        said,
        watch.loadState(),
      ]);
    case "backdrop":
      return setBackdrop(request.colour as Colour | null);
    case "snapshot":
      return snapshot(reading);
    case "scope": {
      noteComponents(watch);
      const scope = Scope.of(
        request.elements.flatMap((id) => elementOf(id) ?? []),
        request.queries,
      );
      if (scope) reading.gathering = new Gathering(watch, scope);
      return scope !== null;
    }
    case "show_row":
      return showRow(request.scroller, request.offset);
    case "survey":
      return { tracks: gathering.survey(), more: gathering.presses && gathering.more.exists() };
    case "state":
      return gathering.state(request.track);
    case "edge":
      return gathering.toEdge(request.track, request.end);
    case "prepended":
      return gathering.notePrepended(request.track, request.length);
    case "rows":
      return gathering.rows(request.track, request.offset);
    case "whole_rows":
      return gathering.wholeRows(request.track);
    case "next_list":
      return gathering.nextList(request.track);
    case "sample":
      return gathering.sample(request.track, request.share);
    case "press":
      tell("mark");
      return gathering.presses ? gathering.more.press(request.allowed, request.fruitful) : "none";
    case "sweep":
      return gathering.sweep(walker.vacant, walker.faded, request.milliseconds);
    case "show_frame":
      return gathering.showFrame(request.element);
    case "stirred":
      // Style alone may have shown something, as when a menu opens on focus.
      watch.invalidate();
      return act(request);
    case "framework":
      return framework();
    case "dom": {
      const [seen, { changes, scripted, activity }] = [domSnapshot(request.queries), watch.loadState()];
      return { ...seen, changes, unheard: scripted && !activity };
    }
    default:
      return act(request);
  }
}

// An element with the id "tabreel" also answers to that name, so a mere `??=` would not do.
if (!Object.hasOwn(globalThis, "tabreel"))
  globalThis.tabreel = {
    async call(request) {
      const json = JSON.stringify((await answer(request)) ?? null);
      if (json.length > MOST_CHARACTERS) throw new RangeError("tabreel: too large");
      return json;
    },
    adoptRoot(root) {
      if (root.ownerDocument !== document) return;
      adoptRoot(root);
      reading?.watch.invalidate();
    },
    frameElement,
  };
