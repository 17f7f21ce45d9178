// Between aiming and the input's arrival a page can change. The trap stops input that would then hit something else.

import { elementAt, focusedElement, isWithin } from "../dom";
import { standsFor } from "./aim";

const PRESS = ["pointerdown", "mousedown"];
const EVENTS = {
  press: PRESS,
  pointer: [...PRESS, "pointerup", "mouseup", "click", "contextmenu"],
  keys: ["keydown", "beforeinput"],
};
/** If the client dies, the user's own input must not be caught for long. */
const LONGEST = 3000;

export class Trap {
  sprung = false;
  landed = false;
  private readonly armed = new AbortController();
  private readonly said: string | undefined;

  /** `record` is the row whose text has to stay the same until the input lands, and `key` what says whose it is. */
  constructor(
    readonly element: Element,
    private readonly record: Element | null,
    private readonly key: string | null,
  ) {
    this.said = record?.textContent;
  }

  /** `forFile`: the click is only to open a file chooser, so it must not send a form. */
  arm(by: keyof typeof EVENTS, forFile = false): void {
    const signal = this.signal();
    if (forFile) addEventListener("submit", stop, { capture: true, signal });
    for (const type of EVENTS[by]) addEventListener(type, this.check, { capture: true, signal });
  }

  /** The browser's own menu would open over the user's windows, and nothing of ours could close it. */
  keepMenuShut(): void {
    addEventListener("contextmenu", (event) => event.preventDefault(), { signal: this.signal() });
  }

  holds(): boolean {
    return this.element.isConnected && this.record?.textContent === this.said;
  }

  disarm(): void {
    this.armed.abort();
  }

  private signal(): AbortSignal {
    return AbortSignal.any([this.armed.signal, AbortSignal.timeout(LONGEST)]);
  }

  private hasKey(): boolean {
    const has = (text = "") => text.replace(/\s+/g, " ").includes(this.key ?? "");
    return has(this.record?.textContent) || !has(this.said);
  }

  private readonly check = (event: Event): void => {
    if (!event.isTrusted) return;
    const hit = event instanceof MouseEvent ? elementAt(event.clientX, event.clientY) : focusedElement();
    const isMeant =
      hit !== null &&
      (standsFor(hit, this.element) || (!(event instanceof MouseEvent) && hit.contains(this.element)));
    // Once the press has landed the page may answer it at once, by opening a menu under the pointer.
    const isOthersRow =
      this.landed && event.type === "click" && hit && isWithin(hit, this.element) && !this.hasKey();
    this.sprung ||= this.landed ? Boolean(isOthersRow) : !(isMeant && this.holds());
    this.landed ||= !this.sprung;
    if (this.sprung) stop(event);
  };
}

function stop(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
