// Whether an element can take input now, and where. What stands in the way is a value, for Rust to retry on.

import { ancestorsOf, elementAt, idOf, isWithin, nextFrame, textOf } from "../dom";
import type { Obstacle, Point, Spot } from "../messages";
import { boxOfList, drawingOf } from "./drawn";

const SHARES = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
] as const;

/** Scrolls to the element if it has to, and finds a point at which the pointer would meet it. */
export async function pointOn(element: Element, at?: Point | null): Promise<Point | Obstacle> {
  const face = faceOf(element);
  if (!face) return { obstacle: "hidden" };
  if (isAnimated(face) && (await moves(face))) return { obstacle: "moving" };
  if (at) return exactPointOn(face, element, at);
  let found = pointIn(face, element);
  // A sticky bar may cover it at one scroll position and not at another.
  for (const block of ["center", "start", "end"] as const) {
    if (!("obstacle" in found)) break;
    const { top, left } = face.getBoundingClientRect();
    face.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    const after = face.getBoundingClientRect();
    if (after.top === top && after.left === left) continue;
    if (await moves(face)) return { obstacle: "moving" };
    found = pointIn(face, element);
  }
  return found;
}

/** Where a drag ends. Whatever lies over it does not count, since the thing that is dragged will. */
export async function pointTowards(
  element: Element,
  at: Point | null,
  scroll: boolean,
): Promise<Point | null> {
  const face = faceOf(element) ?? element;
  const point = () => {
    const { left, top, right, bottom } = face.getBoundingClientRect();
    const y = (Math.max(0, top) + Math.min(innerHeight, bottom)) / 2;
    const found = at ? { x: left + at.x, y: top + at.y } : { x: (left + right) / 2, y };
    return isInWindow(found) && found.y >= top && found.y <= bottom ? found : null;
  };
  if (!scroll) {
    const found = point();
    const isThere = found && document.elementsFromPoint(found.x, found.y).some((hit) => isWithin(hit, face));
    return isThere || face.getRootNode() !== document ? found : null;
  }
  face.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  await moves(face);
  return point();
}

/** Where a point of a frame's document lies in this one. */
export async function pointThrough(frame: Element, inner: Point): Promise<Point | Obstacle> {
  const [box, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
  const scale = frame instanceof HTMLElement && frame.offsetWidth > 0 ? box.width / frame.offsetWidth : 1;
  const x = box.left + (frame.clientLeft + Number.parseFloat(style.paddingLeft) + inner.x) * scale;
  const y = box.top + (frame.clientTop + Number.parseFloat(style.paddingTop) + inner.y) * scale;
  const hit = elementAt(x, y);
  if (hit === frame) return isAnimated(frame) && (await moves(frame)) ? { obstacle: "moving" } : { x, y };
  const before = scrollY;
  if (box.height < innerHeight) frame.scrollIntoView({ block: "center", behavior: "instant" });
  else scrollBy({ top: y - innerHeight / 2, behavior: "instant" });
  // The browser routes a click by what it last drew.
  await nextFrame();
  await nextFrame();
  return hit && before === scrollY ? { obstacle: "covered", by: idOf(hit) } : { obstacle: "moving" };
}

/** What lies over an element, found without scrolling. Out of the window, only a modal can be known to. */
export function coverOf(element: Element): number | null {
  const found = pointIn(faceOf(element) ?? element, element);
  if (!("obstacle" in found)) return null;
  if (found.obstacle === "covered") return found.by;
  const middle = elementAt(innerWidth / 2, innerHeight / 2);
  const modal = middle?.closest(":modal,[aria-modal=true]");
  return modal && !isWithin(element, modal) ? idOf(modal) : null;
}

/** For a frame, also where the point lies inside it. */
export function thingAt({ x, y }: Point): Spot | null {
  const element = elementAt(x, y);
  if (!element) return null;
  const box = element.getBoundingClientRect();
  const inside = { x: x - box.x - element.clientLeft, y: y - box.y - element.clientTop };
  const dropsDown =
    element instanceof HTMLSelectElement && !element.disabled && !element.multiple && element.size < 2;
  return {
    element: idOf(element),
    document: String(performance.timeOrigin),
    area: [box.x, box.y, box.width, box.height],
    inside: element.matches("iframe,frame") ? inside : null,
    options: dropsDown
      ? Array.from(element.options).flatMap((option) =>
          option.disabled ? [] : [option.label.toWellFormed()],
        )
      : null,
  };
}

/** From the start of a top document, or from the corner of a frame. */
export function boxOf(element: Element): number[] {
  const { x, y, width, height } = (faceOf(element) ?? element).getBoundingClientRect();
  return window === top ? [x + scrollX, y + scrollY, width, height] : [x, y, width, height];
}

/** Whether input that reaches `hit` is input to `element`. */
export function standsFor(hit: Element, element: Element): boolean {
  const isToggle = element.matches("input[type=checkbox],input[type=radio]");
  const isLayer = element.matches("canvas") && hit.matches("canvas");
  const drawing =
    (isToggle || isLayer) &&
    hit.parentElement === element.parentElement &&
    !hit.textContent.trim() &&
    !hit.matches("a,button,input");
  const other = [hit, ...ancestorsOf(hit)].find(
    (step) => step === element || step.matches("a[href],button,input,select,textarea"),
  );
  // The middle of a card may well be its Delete button, but a link that says all that an option says is that option.
  const isItsWhole =
    other && isWithin(other, element) && textOf(other) !== "" && textOf(other) === textOf(element);
  if (
    other &&
    other !== element &&
    !isItsWhole &&
    !isWithin(element, other) &&
    !labelsOf(element).some((label) => isWithin(label, other))
  )
    return false;
  return drawing || facesOf(element).some((holder) => isWithin(hit, holder));
}

export function isDisabled(element: Element): boolean {
  return [element, ...ancestorsOf(element)].some(
    (step) => step.matches("[aria-disabled=true],[inert]") || (step === element && step.matches(":disabled")),
  );
}

/** The part of a control that is drawn: itself, or the label of a checkbox that is hidden. */
function faceOf(element: Element): Element | undefined {
  return facesOf(element).find((face) => {
    const { width, height, right } = face.getBoundingClientRect();
    return (
      width > 2 && height > 2 && right + scrollX > -500 && face.checkVisibility({ visibilityProperty: true })
    );
  });
}

function facesOf(element: Element): Element[] {
  return [drawingOf(element) ?? [], element, labelsOf(element), boxOfList(element) ?? []].flat();
}

function labelsOf(element: Element): Element[] {
  return "labels" in element ? Array.from((element as HTMLInputElement).labels ?? []) : [];
}

async function exactPointOn(face: Element, element: Element, at: Point): Promise<Point | Obstacle> {
  const { width, height } = face.getBoundingClientRect();
  if (at.x < 0 || at.y < 0 || at.x > width || at.y > height)
    return { obstacle: "beside", width: Math.round(width), height: Math.round(height) };
  const tried = (): Point | Obstacle => {
    const { left, top } = face.getBoundingClientRect();
    const point = { x: left + at.x, y: top + at.y };
    const hit = elementAt(point.x, point.y);
    if (!hit) return { obstacle: "outside" };
    return standsFor(hit, element) ? point : { obstacle: "covered", by: idOf(hit) };
  };
  if (!("obstacle" in tried())) return tried();
  face.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const { left, top } = face.getBoundingClientRect();
  if (!isInWindow({ x: left + at.x, y: top + at.y }))
    scrollBy({ left: left + at.x - innerWidth / 2, top: top + at.y - innerHeight / 2, behavior: "instant" });
  return (await moves(face)) ? { obstacle: "moving" } : tried();
}

function isInWindow({ x, y }: Point): boolean {
  return x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
}

function pointIn(face: Element, element: Element): Point | Obstacle {
  let cover: Element | null = null;
  for (const box of Array.from(face.getClientRects()).slice(0, 4)) {
    const [left, right] = [Math.max(0, box.left), Math.min(innerWidth, box.right)];
    const [top, bottom] = [Math.max(0, box.top), Math.min(innerHeight, box.bottom)];
    if (right - left < 1 || bottom - top < 1) continue;
    for (const [across, down] of SHARES) {
      const point = { x: left + (right - left) * across, y: top + (bottom - top) * down };
      const hit = elementAt(point.x, point.y);
      if (hit && standsFor(hit, element)) return point;
      cover ??= hit;
    }
  }
  return cover ? { obstacle: "covered", by: idOf(cover) } : { obstacle: "outside" };
}

function isAnimated(element: Element): boolean {
  const isRunning = ({ playState }: Animation) => playState === "running";
  return [element, ...ancestorsOf(element)].some((step) => step.getAnimations().some(isRunning));
}

async function moves(element: Element): Promise<boolean> {
  await nextFrame();
  const before = element.getBoundingClientRect();
  await nextFrame();
  const after = element.getBoundingClientRect();
  return Math.hypot(before.x - after.x, before.y - after.y) > 1;
}
