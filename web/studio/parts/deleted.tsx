// What has been deleted, and can still be brought back.

import { attemptChange } from "./toasts";

interface Props {
  things?: { id: string; title: string }[];
  /** How long they stay. */
  note: string;
  restore(id: string): Promise<unknown>;
}

export function Deleted({ things, note, restore }: Props) {
  if (!things?.length) return null;
  return (
    <details class="deleted">
      <summary>Recently deleted ({things.length})</summary>
      <p class="note">{note}</p>
      {things.map(({ id, title }) => (
        <div key={id} class="row">
          <span class="cut grow">{title}</span>
          <button
            type="button"
            class="quiet"
            aria-label={`Restore ${title}`}
            onClick={() => attemptChange(restore(id))}
          >
            Restore
          </button>
        </div>
      ))}
    </details>
  );
}
