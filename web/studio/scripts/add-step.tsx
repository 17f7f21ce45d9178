// Adding a step that needs no element.

import { useState } from "preact/hooks";
import { bound, FormDialog } from "../parts/forms";
import { change, placeOf, type Row } from "./actions";
import type { Written } from "./written";

/** What it is, what it asks for if anything, and the step. */
const KINDS: [string, string, (text: string) => Written][] = [
  ["Check that the page says something", "The words", (text) => ({ assert: { text_contains: text } })],
  [
    "Wait until the page says something",
    "The words",
    (text) => ({ wait: { text_contains: text }, timeout: 60_000 }),
  ],
  ["Wait for some time", "Seconds", (text) => ({ wait: Math.round(Number(text) * 1000) })],
  [
    "Open an address",
    "Address",
    (text) => ({ navigate: /^[\w-]+(\.[\w-]+)+(\/|$)/.test(text) ? `https://${text}` : text }),
  ],
  ["Press a key", "The key, such as Enter", (text) => ({ press: text })],
  ["Pause, so that I can do something", "What to tell me", (text) => ({ pause: text })],
  ["Keep the page's text", "", () => ({ extract: "The page", method: "markdown", store_as: "page" })],
  [
    "Ask the model about the page",
    "The question",
    (prompt) => ({ extract: "The answer", method: "model", prompt, store_as: "answer" }),
  ],
  ["Take a picture of the page", "", () => ({ screenshot: "page" })],
  ["Go back one page", "", () => ({ back: true })],
];

export function AddStep({ after, onClose }: { after?: Row; onClose(): void }) {
  const [chosen, choose] = useState("0");
  const [, asked, write] = KINDS[Number(chosen)] ?? [];
  const [list, index] = placeOf(after?.path ?? "");
  const add = (text: string) =>
    change({
      do: "steps",
      edit: { operation: "add", path: after && list + (index + 1), step_data: write?.(text.trim()) },
    });
  return (
    <FormDialog
      title={after ? `Add a step after step ${after.label}` : "Add a step at the end"}
      action="Add it"
      onSubmit={(field) => add(field("text"))}
      onClose={onClose}
    >
      <label>
        What it does
        <select {...bound(chosen, choose)}>
          {KINDS.map(([title], at) => (
            <option key={title} value={at}>
              {title}
            </option>
          ))}
        </select>
      </label>
      {asked && (
        <label key={chosen}>
          {asked}{" "}
          <input name="text" required {...(asked === "Seconds" && { type: "number", min: 0, step: "any" })} />
        </label>
      )}
      <p class="note">To click, fill in or read something on the page, press Record or Pick.</p>
    </FormDialog>
  );
}
