// The requests that acting is made of. `crates/browser/src/act` is the other end.

import { ancestorsOf, focusedElement, isWithin, nextFrame } from "../dom";
import type { Delivery, Input, Obstacle, Point, Request } from "../messages";
import { activity, tell } from "../probe-link";
import { findScrollers } from "../scrollers";
import { markSecret } from "../secrets";
import { windowScroller } from "../track";
import { boxOf, coverOf, isDisabled, pointOn, pointThrough, thingAt } from "./aim";
import { recordingChoice } from "./recorder";
import { choose, click, hover, isPicked, press, setValue, type, upload } from "./scripted";
import { elementOf } from "./snapshot";
import { Trap } from "./trap";

export type ActRequest = Extract<
  Request,
  {
    op:
      | "aim"
      | "through"
      | "commit"
      | "disarm"
      | "yield"
      | "blank"
      | "at"
      | "cover"
      | "box"
      | "key"
      | "scroll";
  }
>;

let aimed: { trap: Trap; point: Point; typed?: { field: Element; text: string } } | null = null;
let blanks: (Animation | undefined)[] = [];

export async function act(request: ActRequest): Promise<unknown> {
  switch (request.op) {
    case "aim":
      return aim(elementOf(request.element), request);
    case "through": {
      const frame = elementOf(request.element);
      return frame ? pointThrough(frame, request.point) : { obstacle: "gone" };
    }
    case "commit":
      return commit(request.input, request.trusted);
    case "at":
      return thingAt(request.point);
    case "cover":
    case "box": {
      const element = elementOf(request.element);
      return element && (request.op === "cover" ? coverOf(element) : boxOf(element));
    }
    case "disarm":
      return review(request.cut) ?? yieldToPage();
    case "blank":
      // An animation changes nothing in the document, and ends by itself if we are cut off.
      for (const blank of blanks) blank?.cancel();
      blanks = request.elements.map((element) => elementOf(element)?.animate({ opacity: [0, 0] }, 15_000));
      return null;
    case "yield":
      return yieldToPage();
    case "key":
      tell("mark");
      return request.key && press(request.key);
    case "scroll":
      return scroll(elementOf(request.element ?? 0), request.direction);
  }
}

async function aim(
  element: Element | null,
  { record, key, intent }: Extract<Request, { op: "aim" }>,
): Promise<Point | Obstacle> {
  aimed?.trap.disarm();
  aimed = null;
  if (!element) return { obstacle: "gone" };
  const trap = new Trap(element, elementOf(record ?? 0), key);
  const isLocked = intent === "fill" && element.matches("[readonly],[aria-readonly=true]");
  if (intent !== "hover" && intent !== "reveal" && (isLocked || isDisabled(element)))
    return { obstacle: "disabled" };
  if (intent === "reveal") element.scrollIntoView({ block: "center", behavior: "instant" });
  const point = intent === "upload" || intent === "reveal" ? { x: 0, y: 0 } : await pointOn(element);
  if (!("obstacle" in point)) aimed = { trap, point };
  return point;
}

function commit(input: Input, trusted: boolean): Obstacle | Delivery | null {
  if (!aimed?.trap.holds()) return { obstacle: "changed" };
  const { trap, point } = aimed;
  const { element } = trap;
  tell("mark");
  switch (input.do) {
    case "click":
      if (trusted) trap.arm("pointer");
      return trusted ? "usual" : click(element, point, input.count);
    case "choose":
      trap.arm("pointer", true);
      return "usual";
    case "hover":
      return trusted ? "usual" : hover(element, point);
    case "reveal":
      return null;
    case "focus":
      return focus(element) ? null : { obstacle: "unfocused" };
    case "select":
      if (!(element instanceof HTMLSelectElement)) return { obstacle: "unfit" };
      return recordingChoice(element, () => choose(element, input.option));
    case "upload":
      return upload(element, input.files);
    case "fill": {
      if (element instanceof HTMLSelectElement && !input.secret)
        return recordingChoice(element, () => choose(element, input.text));
      const field = element.matches("input,textarea")
        ? element
        : (element.querySelector("input,textarea") ?? element);
      if (input.secret) markSecret(field);
      // Screenshots must not show it either.
      if (input.secret && field instanceof HTMLElement && !field.matches("[type=password]"))
        field.style.setProperty("-webkit-text-security", "disc");
      if (isPicked(field)) return setValue(field, input.text);
      if (!field.matches(":read-write")) return { obstacle: "unfit" };
      const most = "maxLength" in field ? Number(field.maxLength) : -1;
      // A box for one letter is one of a row, along which the page moves the focus.
      if (most > 1 && input.text.length > most) return { obstacle: "too_long", most };
      if (!focus(field)) return { obstacle: "unfocused" };
      if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
      else getSelection()?.selectAllChildren(field);
      if (trusted) trap.arm("keys");
      if (!trusted) return type(input.text);
      aimed.typed = { field, text: input.text };
      // An editor moves its caret in its own time, so a key that follows the text may land inside it.
      if (!field.matches("input,textarea")) return "whole";
      return most === 1 ? "keys" : "usual";
    }
  }
}

/** What went wrong with the input that the debugger sent. `cut`: the debugger was lost meanwhile. */
function review(cut: boolean): Obstacle | null {
  if (!aimed) return null;
  const { trap, typed } = aimed;
  trap.disarm();
  if (trap.sprung) return { obstacle: trap.landed ? "interrupted" : "changed" };
  // Text replaces what is there, so it can be given again.
  if (cut && (typed || !trap.landed)) return { obstacle: "changed" };
  // A field for tags empties itself at a comma.
  const isLost =
    typed && /^[^,;\n]*\S$/.test(typed.text) && "value" in typed.field && typed.field.value === "";
  return isLost && typed.field === focusedElement() ? { obstacle: "not_kept" } : null;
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

function focus(element: Element): boolean {
  if (element instanceof HTMLElement) element.focus({ preventScroll: true });
  const focused = focusedElement();
  return focused !== null && isWithin(focused, element);
}

async function scroll(element: Element | null, direction: string): Promise<null> {
  const scrolls = (holder: Element) =>
    holder.scrollHeight > holder.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(holder).overflowY);
  const page = windowScroller();
  const main = () =>
    page.scrollHeight > page.clientHeight + 20
      ? page
      : (findScrollers()
          .map(({ element }) => element)
          .find(scrolls) ?? page);
  const holder = (element && [element, ...ancestorsOf(element)].find(scrolls)) ?? main();
  const distance =
    direction === "up" || direction === "down" ? holder.clientHeight * 0.85 : holder.scrollHeight;
  tell("mark");
  holder.scrollBy({
    top: direction === "up" || direction === "top" ? -distance : distance,
    behavior: "instant",
  });
  await nextFrame();
  await nextFrame();
  return null;
}
