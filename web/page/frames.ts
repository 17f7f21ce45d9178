// Which of the browser's frames a frame element shows.

import { idOf, queryAll } from "./dom";
import type { ChildFrame } from "./messages";

export function frameElement(id: number): HTMLIFrameElement | undefined {
  return frameElements().find((element) => idOf(element) === id);
}

/** This frame's index in its parent; -1 inside a shadow tree, which `window.frames` leaves out. */
export function placeInParent(): number {
  return windowsOf(parent).indexOf(window);
}

/** Without a debugger, a child is known by its place, else by its address, else by elimination. */
export function frameShownBy(id: number, children: ChildFrame[]): string | null {
  const windows = windowsOf(window);
  const placeOf = ({ contentWindow }: HTMLIFrameElement) =>
    contentWindow ? windows.indexOf(contentWindow) : -1;
  const wanted = frameElement(id);
  if (!wanted) return null;
  if (placeOf(wanted) >= 0) return children.find(({ place }) => place === placeOf(wanted))?.frame ?? null;

  const unplaced = children.filter(({ place }) => place < 0);
  let unmatched = 0;
  for (const element of frameElements().filter((element) => placeOf(element) < 0)) {
    const address = element.srcdoc ? "about:srcdoc" : element.src || "about:blank";
    const at = unplaced.findIndex(({ url }) => url === address);
    const [child] = at < 0 ? [] : unplaced.splice(at, 1);
    if (child && element === wanted) return child.frame;
    if (!child) unmatched += 1;
  }
  return unmatched === 1 && unplaced.length === 1 ? (unplaced[0]?.frame ?? null) : null;
}

function frameElements(): HTMLIFrameElement[] {
  return queryAll("iframe,frame") as HTMLIFrameElement[];
}

function windowsOf(holder: Window): (Window | undefined)[] {
  return Array.from({ length: holder.length }, (_, index) => holder[index]);
}
