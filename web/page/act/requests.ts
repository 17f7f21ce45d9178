// The requests that acting is made of. `crates/browser/src/act` is the other end.

import { nextFrame } from "../dom";
import type { Delivery, Held, Input, Obstacle, Point, Request } from "../messages";
import { activity, tell } from "../probe-link";
import { boxOf, coverOf, isDisabled, pointOn, pointThrough, pointTowards, thingAt } from "./aim";
import { calendarBy } from "./calendar";
import * as entering from "./entering";
import { heldBy } from "./held";
import { recordingChoice } from "./recorder";
import { choose, click, drag, fileFieldOf, hover, press, upload } from "./scripted";
import { scroll, seek } from "./scrolling";
import { elementOf } from "./snapshot";
import { watchClick, watchDrop } from "./stirring";
import { Trap } from "./trap";

export type ActRequest = Extract<
  Request,
  {
    op:
      | "aim"
      | "through"
      | "towards"
      | "commit"
      | "next_key"
      | "paste"
      | "disarm"
      | "held"
      | "stirred"
      | "calendar"
      | "yield"
      | "frame"
      | "blank"
      | "at"
      | "cover"
      | "box"
      | "key"
      | "scroll"
      | "seek";
  }
>;

/** The element of the input that is under way, or of the last one. */
interface Aimed {
  trap: Trap;
  point: Point;
  input?: Input["do"];
  /** What to read back. */
  field?: Element;
  entry?: entering.Entry;
  copied?: string | null;
  hasStirred?: () => boolean;
}

const SEND: Delivery = { way: "usual", bare: false };
let aimed: Aimed | null = null;
let blanks: (Animation | undefined)[] = [];

export async function act(request: ActRequest): Promise<unknown> {
  const element = "element" in request ? elementOf(request.element ?? 0) : null;
  switch (request.op) {
    case "aim":
      return aim(element, request);
    case "through":
      return element ? pointThrough(element, request.point) : { obstacle: "gone" };
    case "towards":
      return element && pointTowards(element, request.at ?? null, request.scroll);
    case "commit":
      if (!aimed?.trap.holds()) return { obstacle: "changed" };
      return commit(aimed, request.input, request.trusted);
    case "next_key":
      await yieldToPage();
      if (!aimed?.entry) return { obstacle: "strayed" };
      return entering.awaitKey(aimed.entry, request.typed, aimed.input === "fill");
    case "paste":
      return entering.paste(request.text);
    case "at":
      return thingAt(request.point);
    case "cover":
      return element && coverOf(element);
    case "box":
      return element && boxOf(element);
    case "disarm":
      return review(request.cut) ?? yieldToPage().then(readBack);
    case "held":
      return request.element ? element && heldBy(entering.fieldOf(element)) : readBack();
    case "stirred":
      return aimed?.hasStirred?.() ?? true;
    case "calendar":
      return element && calendarBy(element, request.text, request.reading);
    case "blank":
      // An animation changes nothing in the document, and ends by itself if we are cut off.
      for (const blank of blanks) blank?.cancel();
      blanks = request.elements.map((element) => elementOf(element)?.animate({ opacity: [0, 0] }, 15_000));
      return null;
    case "yield":
      return yieldToPage();
    case "frame":
      return nextFrame();
    case "key":
      entering.returnToField();
      tell("mark");
      return request.key && press(request.key);
    case "scroll":
      return scroll(element, request.direction);
    case "seek":
      return element !== null && seek(element, request.text, request.milliseconds);
  }
}

async function aim(
  element: Element | null,
  { record, key, intent, at }: Extract<Request, { op: "aim" }>,
): Promise<Point | Obstacle> {
  aimed?.trap.disarm();
  aimed = null;
  entering.forgetField();
  if (!element) return { obstacle: "gone" };
  const trap = new Trap(element, elementOf(record ?? 0), key);
  const isLocked = /fill|type/.test(intent) && element.matches("[readonly],[aria-readonly=true]");
  if (!/hover|reveal|leave/.test(intent) && (isLocked || isDisabled(element)))
    return { obstacle: "disabled" };
  if (intent === "reveal") element.scrollIntoView({ block: "center", behavior: "instant" });
  // Keys go to what has the focus, whatever lies over it.
  const needsNoPoint =
    /upload|reveal|leave/.test(intent) || (intent === "type" && element.matches(":focus,body"));
  const point = needsNoPoint ? { x: 0, y: 0 } : await pointOn(element, at);
  if (!("obstacle" in point)) aimed = { trap, point };
  return point;
}

async function commit(own: Aimed, input: Input, trusted: boolean): Promise<Obstacle | Delivery | null> {
  const { trap, point } = own;
  const { element } = trap;
  own.input = input.do;
  tell("mark");
  switch (input.do) {
    case "click":
      own.hasStirred = watchClick(element);
      if (trusted) trap.arm("pointer");
      if (trusted && input.right) trap.keepMenuShut();
      return trusted ? SEND : click(element, point, input);
    case "choose":
      trap.arm("pointer", true);
      return SEND;
    case "drag": {
      // A press on selected text would drag that text.
      getSelection()?.removeAllRanges();
      own.hasStirred = watchDrop();
      if (trusted) trap.arm("press");
      if (trusted) return SEND;
      const { end } = input;
      if ("by" in end) return drag(element, point, { x: point.x + end.by.x, y: point.y + end.by.y });
      const to = elementOf(end.to.element);
      const drop = to && (await pointTowards(to, end.to.at ?? null, false));
      return drop ? drag(element, point, drop) : { obstacle: "outside" };
    }
    case "hover":
      return trusted ? SEND : hover(element, point);
    case "reveal":
      return null;
    case "focus":
      return entering.focus(element) ? null : { obstacle: "unfocused" };
    case "upload":
      own.field = fileFieldOf(element);
      return upload(own.field, input.files);
    default:
      own.field = entering.fieldOf(element);
      return enter(own, own.field, input, trusted);
  }
}

async function enter(
  own: Aimed,
  field: Element,
  input: Input,
  trusted: boolean,
): Promise<Obstacle | Delivery | null> {
  const list = field instanceof HTMLSelectElement ? field : null;
  let entry: entering.Entry | Obstacle | null = { obstacle: "unfit" };
  if (input.do === "leave") return entering.leave(field);
  if (input.do === "select" && list)
    return recordingChoice(list, () => choose(list, input.options, input.only));
  if (input.do === "keys") {
    if (!entering.focus(field)) return { obstacle: "unfocused" };
    for (let times = trusted ? 0 : input.times; times > 0; times--) await Promise.resolve(press(input.key));
    return trusted ? SEND : null;
  }
  if (input.do === "fill") entry = entering.prepareFill(field, input);
  if (input.do === "amend") entry = entering.prepareAmend(field, input);
  if (input.do === "type") entry = entering.prepareTyping(field, input.secret);
  if (input.do === "copy") entry = entering.prepareCopy(field);
  if (!entry || "obstacle" in entry) return entry;
  own.entry = entry;
  // An editor learns of a new selection only when it next draws.
  if (input.do === "amend") await nextFrame();
  if (trusted) own.trap.arm("keys");
  if (trusted) return entry.delivery;
  return "text" in input ? entering.enterByScript(entry, input.text) : null;
}

/** What went wrong with the input that the debugger sent. `cut`: the debugger was lost meanwhile. */
function review(cut: boolean): Obstacle | null {
  if (!aimed) return null;
  const { trap, input, field } = aimed;
  trap.disarm();
  if (trap.sprung) return { obstacle: trap.landed ? "interrupted" : "changed" };
  if (input === "copy" && field) aimed.copied = entering.copy(field);
  // Text replaces what is there, so it can be given again.
  return cut && (input === "fill" || !trap.landed) ? { obstacle: "changed" } : null;
}

function readBack(): Held | null {
  const { field, copied } = aimed ?? {};
  if (!field?.isConnected) return null;
  const held = heldBy(field);
  if (copied === undefined) return held;
  const text = copied ?? (field instanceof HTMLTextAreaElement ? field.value : held.text);
  return { ...held, text: text.toWellFormed(), partial: false };
}

/** The browser holds what an input has queued until it has drawn, and would let our next look go first. */
async function yieldToPage(): Promise<void> {
  // Work may queue more, and an animation does so for ever.
  for (let [frames, awaited] = [0, 0]; frames < 2 && !document.hidden; frames++) {
    const queued = activity()?.queued ?? 0;
    if (queued === awaited) return;
    awaited = queued;
    await nextFrame();
  }
}
