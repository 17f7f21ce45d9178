// Pressing "Load more" buttons, one at a time, without letting one submit or leave the page.

import { Bookmark } from "./bookmark";
import { nextFrame, queryAll } from "./dom";
import type { Press as Pressed } from "./messages";
import { findMoreButtons, type MoreButton } from "./more-buttons";

interface Press {
  candidate: MoreButton;
  bookmark: Bookmark;
  height: number;
}

/** After this many presses that brought nothing, a label that need not mean more content is passed over. */
const MOST_VAIN = 2;

export class MoreButtons {
  private readonly spent = new WeakSet<Element>();
  private readonly vain = new Map<string, number>();
  /** The press whose outcome has not been judged yet. */
  private pending: Press | null = null;
  /** The last press that brought something. */
  private paid: MoreButton | null = null;
  private strayedFrom: Bookmark | null = null;
  private wasOpen: Map<Element, boolean> | null = null;
  private isOwing = false;
  private readonly guarding = new AbortController();

  exists(): boolean {
    return findMoreButtons().some(({ safe, owed, disabled }) => (safe || owed) && !disabled);
  }

  /** `fruitful` says whether the previous press added content; if not, that button is left alone. */
  async press(allowed: boolean, fruitful: boolean): Promise<Pressed> {
    const { pending } = this;
    this.pending = null;
    if (pending?.bookmark.wasLeft()) {
      this.strayedFrom = pending.bookmark;
      await pending.bookmark.goBack();
      return "strayed";
    }
    if (pending) this.judge(pending, fruitful);
    const candidates = findMoreButtons().filter((candidate) => !this.isSpent(candidate));
    const candidate = candidates.find(({ safe, disabled }) => safe && !disabled);
    if (!candidate) {
      if (this.isOwing || candidates.some(({ owed, disabled }) => owed && !disabled)) return "unsafe";
      const { paid } = this;
      const rests = ({ button, label, disabled }: MoreButton) =>
        disabled && (button === paid?.button || label === paid?.label);
      return candidates.some(rests) ? "resting" : "none";
    }
    if (!allowed) return "not_allowed";
    this.guard();
    if (candidate.reveals === "details") {
      this.wasOpen ??= new Map(queryAll("details").map((details) => [details, details.hasAttribute("open")]));
    }
    this.pending = { candidate, bookmark: new Bookmark(candidate.button), height: pageHeight() };
    candidate.button.click();
    await nextFrame();
    return "pressed";
  }

  stop(): void {
    this.guarding.abort();
    for (const [details, open] of this.wasOpen ?? []) details.toggleAttribute("open", open);
    this.strayedFrom?.reloadIfStillAway();
  }

  private judge({ candidate, height }: Press, fruitful: boolean): void {
    // A second press would fold a text away again.
    if (!fruitful || candidate.reveals === "text" || candidate.reveals === "details")
      this.spent.add(candidate.button);
    if (fruitful) this.paid = candidate;
    else if (!candidate.owed) this.vain.set(candidate.label, (this.vain.get(candidate.label) ?? 0) + 1);
    else if (candidate.reveals === "list" && !this.paid && height === pageHeight()) {
      // A button that has never done anything may not heed a scripted click.
      this.isOwing ||= findMoreButtons().some(
        ({ button, label, disabled }) =>
          button === candidate.button && label === candidate.label && !disabled,
      );
    }
  }

  private isSpent({ button, label }: MoreButton): boolean {
    return this.spent.has(button) || (this.vain.get(label) ?? 0) >= MOST_VAIN;
  }

  /** A handler can do what the markup does not show, so submitting and leaving are cancelled outright. */
  private guard(): void {
    const options = { capture: true, signal: this.guarding.signal };
    addEventListener("submit", this.refuse, options);
    navigation.addEventListener("navigate", this.refuseLeaving, options);
  }

  private readonly refuse = (event: Event): void => {
    if (navigator.userActivation.isActive && this.pending === null) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    // A "Read more" that turns out to be a link holds back no more than any link does.
    this.isOwing ||= (this.pending?.candidate.reveals ?? "list") === "list";
  };

  /** Cancelling a change of route would not stop the app from drawing it, so the bookmark undoes that. */
  private readonly refuseLeaving = (event: NavigateEvent): void => {
    if (!event.userInitiated && !event.destination.sameDocument) this.refuse(event);
  };
}

function pageHeight(): number {
  return document.documentElement.scrollHeight;
}
