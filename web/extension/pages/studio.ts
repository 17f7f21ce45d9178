// The ways from the extension's pages into the Studio.

import type { Remedy } from "../../advice";
import { make } from "./elements";
import { failureOf, request } from "./host";

/** `place` is such as `scripts/NAME`. */
export async function openStudio(place: string): Promise<void> {
  await chrome.tabs.create({ url: `${await request("studio_link", {})}/${place}` });
}

/** It says so if its work fails. */
export function button(label: string, work: () => Promise<unknown>, done = label): HTMLButtonElement {
  const made = make("button", { type: "button" }, label);
  made.onclick = async () => {
    made.disabled = true;
    made.textContent = await work().then(
      () => done,
      (error) => failureOf(error).message,
    );
    made.disabled = false;
  };
  return made;
}

export const studioButton = (label: string, ...place: string[]) =>
  button(label, () => openStudio(place.map(encodeURIComponent).join("/")));

export function remedyButton(remedy: Remedy): HTMLButtonElement {
  if ("place" in remedy) return studioButton(remedy.label, ...remedy.place.split("/"));
  return button(
    remedy.label,
    () => request("sites", { change: remedy.change, site: remedy.site }),
    "Done. Try again now.",
  );
}
