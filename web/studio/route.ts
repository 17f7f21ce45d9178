// Where the person is: `#SCREEN`, `#SCREEN/THING` or `#SCREEN/THING/PART`.

import { Store } from "./store";

export interface Place {
  thing: string;
  part: string;
}

function here(): Place & { screen: string } {
  const decoded = (word: string) => new URLSearchParams(`it=${word}`).get("it") ?? "";
  const [screen = "", thing = "", part = ""] = location.hash.slice(1).split("/").map(decoded);
  return { screen, thing, part };
}

export const route = new Store(here());
addEventListener("hashchange", () => route.set(here()));

export function address(...words: string[]): string {
  return `#${words.filter(Boolean).map(encodeURIComponent).join("/")}`;
}

export function go(...words: string[]): void {
  location.hash = address(...words);
}
