// What a press of the pointer turns out to be: a click, a drag, a slider's new value, or something that no step can say.

import { ancestorsOf, elementAt, focusedElement, idOf, isWithin, queryAll } from "../../dom";
import type { Missed, Point } from "../../messages";
import { editorOver } from "../drawn";
import { elementOf } from "../snapshot";
import { answeredAt, awaitAnswer, awaitOutcome } from "./answers";
import { Layout } from "./drops";
import { fieldAt, SLIDERS, textIn } from "./fields";
import { openerOf } from "./hovers";
import { keysHeld, listen, noteUse, send, sendSnapshot } from "./reports";
import { endTyping, holdSlider } from "./typing";

/** A hand moves this far in a click, and further on a button. */
const SLIP = { anywhere: 5, button: 24 };
const LONG_PRESS = 900;
/** The page gets this long to show what a release has done. */
const SHOWN_WITHIN = 60;
const WHEEL_PAUSE = 3000;
const BUTTONS = "a,button,label,summary,[role=button],[role=option],[role=menuitem],[role=tab]";

interface Press {
  element: Element;
  world: string;
  box: DOMRect;
  cursor: string;
  path: Point[];
  since: number;
  /** A key or another button is held. */
  hasKeys: boolean;
  /** The sliders that it may move, each with its value. */
  sliders: [Element, string][];
  /** From its first move on. */
  layout?: Layout;
  /** The browser has taken it over, for HTML's drag and drop. */
  isCarried?: boolean;
}

let press: Press | null = null;
let undecided: (() => void) | null = null;
let wheeledAt = Number.NEGATIVE_INFINITY;

export function watchPointer(): void {
  listen("pointerdown", pressed);
  listen("pointermove", moved);
  listen("pointerup", (event) => released(pointOf(event)));
  listen("pointercancel", () => press && !press.isCarried && end({ happened: "abandoned" }));
  listen("keydown", decide);
  listen("scroll", () => press?.layout?.noteScroll());
  listen("dragstart", () => {
    if (!press) return;
    press.isCarried = true;
    press.layout ??= new Layout();
  });
  listen("dragover", moved);
  listen("drop", (event) => (press ? released(pointOf(event), true) : droppedFromOutside(event)));
  listen("dragend", ({ dataTransfer }) => {
    const last = press?.path.at(-1);
    if (last && dataTransfer?.dropEffect !== "none") missed("drag_away");
    else if (last) released(last);
  });
  listen("contextmenu", contextMenu);
  listen("dblclick", () => !isPlacingCaret() && send({ happened: "double" }));
  listen("wheel", wheeled);
}

export function pressByKey(element: Element): void {
  begin(element, null);
  send({ happened: "released", focused: null });
  awaitOutcome();
}

/** Reports the press, and returns the element that the snapshot has for it. */
function begin(target: Element, event: MouseEvent | null): [Element, string] {
  decide();
  endTyping();
  const world = sendSnapshot();
  const element = [target, ...ancestorsOf(target)].find((one) => elementOf(idOf(one))) ?? target;
  const opener = openerOf(element);
  if (opener) send({ happened: "hover", element: idOf(opener) });
  const { left, top, width, height } = element.getBoundingClientRect();
  const at = event ? { x: event.clientX - left, y: event.clientY - top } : { x: width / 2, y: height / 2 };
  const right = event !== null && isRight(event);
  const modifiers = event
    ? keysHeld(event).filter((key) => !(right && event.button === 0 && key === "Control"))
    : [];
  send({ happened: "press", element: idOf(element), at, right, modifiers });
  noteUse();
  awaitAnswer();
  return [element, world];
}

function pressed(event: PointerEvent): void {
  const target = elementAt(event.clientX, event.clientY);
  if (!event.isPrimary) missed("pinch");
  else if (event.button === 1 && target?.closest(`${BUTTONS},canvas`)) missed("middle_click");
  if (
    !target ||
    !event.isPrimary ||
    (event.button !== 0 && event.button !== 2) ||
    isOnScrollbar(target, event)
  )
    return;
  const [element, world] = begin(target, event);
  const sliders = slidersBy(element).map((slider): [Element, string] => [slider, textIn(slider)]);
  holdSlider(sliders.length > 0);
  press = {
    element,
    world,
    box: element.getBoundingClientRect(),
    cursor: getComputedStyle(target).cursor,
    path: [pointOf(event)],
    since: performance.now(),
    hasKeys: event.button !== 0 || keysHeld(event).length > 0,
    sliders,
  };
}

function moved(event: MouseEvent): void {
  if (!press) return;
  press.path.push(pointOf(event));
  if (reach(press) > 1) press.layout ??= new Layout();
}

function released(point: Point, dropped = false): void {
  const ended = press;
  if (!ended) return;
  press = null;
  noteUse();
  ended.path.push(point);
  const isLong = performance.now() - ended.since > LONG_PRESS && answeredAt() - ended.since > LONG_PRESS / 2;
  const over = ended.layout?.at(point, ended.element);
  const selects = reach(ended) > SLIP.anywhere && !ended.isCarried && getSelection()?.isCollapsed === false;
  const conclude = () => {
    holdSlider(false);
    const slid = ended.sliders.filter(([slider, was]) => textIn(slider) !== was);
    if (
      slid.length > 0 ||
      (selects && !hasMoved(ended) && !/grab|move|resize/.test(ended.cursor) && !isPlacingCaret(ended))
    )
      end({ happened: "abandoned" });
    else if (isClick(ended, point) && isLong) missed("long_press");
    else if (isClick(ended, point)) clicked();
    else dragged(ended, over, dropped);
    for (const [slider] of slid) {
      const [element, text] = [idOf(slider), textIn(slider)];
      send({ happened: "fill", world: ended.world, element, text, before: "", secret: false });
    }
  };
  // Otherwise it is told before the page hears of it, since the page may then leave.
  if (ended.sliders.length === 0 && !selects) conclude();
  else decideLater(conclude, SHOWN_WITHIN);
}

/** A busy page runs the next input ahead of its timers, so that decides it too. */
function decideLater(conclude: () => void, ms = 0): void {
  decide();
  undecided = conclude;
  setTimeout(() => undecided === conclude && decide(), ms);
}

function decide(): void {
  const pending = undecided;
  undecided = null;
  pending?.();
}

function isClick(ended: Press, { x, y }: Point): boolean {
  const button = ended.element.closest(BUTTONS);
  const under = elementAt(x, y);
  const hasSlipped =
    button && under && isWithin(under, button) && reach(ended) < SLIP.button && !hasMoved(ended);
  return reach(ended) <= SLIP.anywhere || Boolean(hasSlipped && !ended.isCarried) || isPlacingCaret(ended);
}

/** A drag or a double click in a text that is being edited only selects. */
function isPlacingCaret(ended?: Press): boolean {
  const focused = focusedElement();
  if (!focused?.matches(":read-write,select,[role=textbox]") || focused.matches(SLIDERS)) return false;
  if (!ended)
    return (
      fieldAt(focused) !== null &&
      queryAll(":hover")
        .slice(-1)
        .some((one) => isCaretAt(one, focused))
    );
  return (
    !/grab|move|resize/.test(ended.cursor) && (ended.cursor === "text" || isWithin(ended.element, focused))
  );
}

function isCaretAt(element: Element, field: Element): boolean {
  return isWithin(element, field) || getComputedStyle(element).cursor === "text";
}

function clicked(): void {
  const focused = focusedElement();
  end({
    happened: "released",
    focused: focused && (editorOver(focused) ?? fieldAt(focused)) ? idOf(focused) : null,
  });
}

function dragged(ended: Press, over: ReturnType<Layout["at"]> | undefined, dropped: boolean): void {
  const [from = { x: 0, y: 0 }, to = from] = [ended.path[0], ended.path.at(-1)];
  const by = { x: to.x - from.x, y: to.y - from.y };
  const length = Math.hypot(by.x, by.y);
  const offLine = ({ x, y }: Point) =>
    length < SLIP.anywhere
      ? Math.hypot(x - from.x, y - from.y)
      : Math.abs((x - from.x) * by.y - (y - from.y) * by.x) / length;
  const isPen = ended.element.matches("canvas,svg") && !/grab|move/.test(ended.cursor);
  const isOutside = to.x < 0 || to.y < 0 || to.x > innerWidth || to.y > innerHeight;
  if (ended.hasKeys) missed("drag_with_keys");
  else if (isPen && ended.path.some((point) => offLine(point) > Math.max(12, length / 8))) missed("drawing");
  else if (
    !/resize/.test(ended.cursor) &&
    (over?.element.matches("iframe,frame") || (isOutside && window !== top))
  )
    missed("drag_away");
  else {
    const place = /resize/.test(ended.cursor) ? undefined : over;
    const drag = { by, over: place ? idOf(place.element) : null, to_at: place?.at ?? by, dropped };
    end({ happened: "drag", drag });
  }
}

function end(report: Parameters<typeof send>[0]): void {
  press = null;
  holdSlider(false);
  send(report);
  awaitOutcome();
}

function missed(gesture: Missed): void {
  end({ happened: "missed", gesture });
}

/** The browser's own menu is no step, and swallows the release. */
function contextMenu(event: MouseEvent): void {
  const held = press;
  decideLater(() => {
    if (event.defaultPrevented) send({ happened: "answered" });
    else if (press === held && held) end({ happened: "abandoned" });
  });
}

function droppedFromOutside(event: DragEvent): void {
  const [target] = event.composedPath();
  if (!(target instanceof Element && target.matches("input,textarea"))) missed("drop_from_outside");
}

/** Scrolling is no step, since a run scrolls by itself. */
function wheeled(event: WheelEvent): void {
  const isOnSurface =
    event.target instanceof Element && event.target.closest("canvas,svg,[class*=map i],[id*=map i]");
  if (!isOnSurface && !event.ctrlKey) return;
  setTimeout(() => {
    if (!event.defaultPrevented) return;
    if (performance.now() - wheeledAt > WHEEL_PAUSE) missed("wheel");
    wheeledAt = performance.now();
  });
}

/** Those whose track or thumb it is. A button beside one only sets it as a side effect. */
function slidersBy(element: Element): Element[] {
  if (element.matches(SLIDERS)) return [element];
  if (element.closest("a,button,label,input,select,textarea")?.querySelector(SLIDERS) === null) return [];
  const holders = [element, ...ancestorsOf(element)].slice(0, 4);
  const small = holders.filter(
    (box) => box.querySelectorAll("*").length < 150 && !box.matches("body,html,form"),
  );
  return (
    small
      .map((box) => (box.matches(SLIDERS) ? [box] : queryAll(SLIDERS, [box])))
      .find((all) => all.length > 0) ?? []
  );
}

function hasMoved({ element, box, layout }: Press): boolean {
  const { x, y } = element.getBoundingClientRect();
  return !element.isConnected || (!layout?.hasScrolled && Math.hypot(x - box.x, y - box.y) > SLIP.anywhere);
}

/** How far it has been from where it began. */
function reach({ path }: Press): number {
  const [first = { x: 0, y: 0 }] = path;
  return path.reduce((most, { x, y }) => Math.max(most, Math.hypot(x - first.x, y - first.y)), 0);
}

function isRight({ button, ctrlKey }: MouseEvent): boolean {
  return button === 2 || (ctrlKey && navigator.platform.startsWith("Mac"));
}

function isOnScrollbar(element: Element, { clientX, clientY }: MouseEvent): boolean {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight, clientLeft, clientTop } = element;
  const { left, top } =
    element === document.documentElement ? { left: 0, top: 0 } : element.getBoundingClientRect();
  const [isBeside, isBelow] = [
    clientX > left + clientLeft + clientWidth,
    clientY > top + clientTop + clientHeight,
  ];
  const scrolls =
    element === document.documentElement || /auto|scroll/.test(getComputedStyle(element).overflow);
  return scrolls && ((isBeside && scrollHeight > clientHeight) || (isBelow && scrollWidth > clientWidth));
}

function pointOf({ clientX, clientY }: MouseEvent): Point {
  return { x: clientX, y: clientY };
}
