// A short word about what has just happened. One that offers Undo stays longer, also on another screen.

import { advise, type Remedy } from "../../advice";
import { failureOf } from "../failure";
import { Store, useStore } from "../store";
import { noteChange } from "../task";
import { Hint, RemedyButton } from "./feedback";
import { IconButton } from "./icon";

interface Toast {
  text: string;
  undo?: () => Promise<unknown>;
  remedy?: Remedy;
}

const MOST_UNDO = 2;
const UNDO_MS = 120_000;
const current = new Store<Toast[]>([]);
const dismiss = (gone: Toast) => current.set(current.value.filter((one) => one !== gone));

export function toast(text: string, offers: Omit<Toast, "text"> = {}): void {
  const shown = { text, ...offers };
  const staying = current.value.filter(({ undo }) => undo).slice(offers.undo ? 1 - MOST_UNDO : 0);
  current.set([...staying, shown]);
  setTimeout(() => dismiss(shown), offers.undo ? UNDO_MS : Math.max(6000, text.length * 100));
}

/** For work whose failure has no place of its own to be shown. Resolves to whether it went well. */
export async function attempt(work: Promise<unknown>): Promise<boolean> {
  try {
    await work;
    return true;
  } catch (error) {
    const { message, hint, remedy } = advise(failureOf(error));
    toast(`${message} ${hint}`, { remedy });
    return false;
  }
}

/** The same, for a change that lists on the screen have to follow. */
export const attemptChange = (work: Promise<unknown>) => attempt(work).finally(noteChange);

export function copy(text: string): void {
  navigator.clipboard.writeText(text).then(
    () => toast("Copied."),
    () => toast("The browser did not allow copying."),
  );
}

export function Toasts() {
  const undo = (shown: Toast) => {
    dismiss(shown);
    if (shown.undo) void attemptChange(shown.undo());
  };
  return (
    <div class="toasts" role="status">
      {useStore(current).map((shown, index) => (
        <div key={index} class="toast">
          <span class="grow">
            <Hint text={shown.text} />
          </span>
          {shown.remedy && <RemedyButton key={shown.text} remedy={shown.remedy} />}
          {shown.undo && (
            <button type="button" onClick={() => undo(shown)}>
              Undo
            </button>
          )}
          <IconButton icon="close" label="Dismiss" onClick={() => dismiss(shown)} />
        </div>
      ))}
    </div>
  );
}
