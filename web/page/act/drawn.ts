// Controls that a page draws itself, while the field that takes their input is tiny or unseen.

import { ancestorsOf, isShown } from "../dom";

/** What a person sees and points at in place of `field`, if that is not the field itself. */
export function drawingOf(field: Element): Element | undefined {
  if (!field.matches("input[role=combobox],input[type=range]")) return editorOver(field);
  const isTiny = field.getBoundingClientRect().width < 8;
  if (!isTiny && (field.role === "combobox" || !isClipped(field))) return undefined;
  return [...ancestorsOf(field)].find(
    (above) => above.getBoundingClientRect().width >= 8 && !isClipped(above),
  );
}

/** The box in which a list's field lies under the choice that it shows. */
export function boxOfList(field: Element): Element | undefined {
  if (!field.matches("input[role=combobox]")) return undefined;
  const tallest = field.getBoundingClientRect().height * 1.5 + 4;
  const isIts = (box: Element) =>
    box.getBoundingClientRect().height <= tallest && box.querySelectorAll("input").length === 1;
  return [...ancestorsOf(field)].slice(0, 3).findLast(isIts);
}

/** The box of an editor whose keys go to `field`. A field that is hidden to catch robots has no such box. */
export function editorOver(field: Element): Element | undefined {
  if (!field.matches("textarea,[role=textbox]:not(input,[contenteditable])") || !takesKeysUnseen(field))
    return undefined;
  return [...ancestorsOf(field)].slice(0, 3).find((box) => {
    const { width, height } = box.getBoundingClientRect();
    const invitesTyping = (part: Element) =>
      part.clientWidth * 2 > width && getComputedStyle(part).cursor === "text";
    return width >= 60 && height >= 14 && [box, ...box.querySelectorAll("div")].some(invitesTyping);
  });
}

function takesKeysUnseen(field: Element): boolean {
  if (field.ariaHidden === "true" || !field.checkVisibility({ visibilityProperty: true })) return false;
  const { position, zIndex } = getComputedStyle(field);
  const isBehind = position !== "static" && (Number(zIndex) < 0 || field.clientWidth < 20 || !isShown(field));
  return isBehind || isClipped(field);
}

function isClipped(element: Element): boolean {
  return [element, element.parentElement].some((box) => {
    if (!box) return false;
    const { overflow, clip, clipPath } = getComputedStyle(box);
    const isCut = /rect\(0px, 0px, 0px|inset\(50%/.test(clip + clipPath);
    return isCut || (overflow !== "visible" && Math.min(box.clientWidth, box.clientHeight) < 4);
  });
}
