// What the pages of controls share. The address names one use: a control, a step of `act` on it, and two values.

import { createElement, useState } from "react";
import { createRoot } from "react-dom/client";
import { box } from "./data";

export const GOODS = ["Rope", "Tar", "Oars", "Flags", "Lamps"];
export const PORTS = Array.from({ length: 300 }, (_, at) => `Port ${at + 1}`);
export const CODE = "def tide(at):\n    if at > 3:\n        return {'high': (1, 2)}\n    return \"low\"";
export const LONG_CODE = Array.from({ length: 120 }, (_, at) => `${" ".repeat(at % 3)}bay(${at})`).join("\n");

/**
 * A use has `show`, which draws the control and returns what asks it for its own state; `find`, a query for it; `step`;
 * and `tries`: what is entered and the state that has to follow, first for an agent and then for the script that it saved.
 */
export function offer(uses) {
  window.uses = Object.keys(uses);
  const { show, ...use } = uses[location.search.slice(1)] ?? {};
  Promise.resolve(show?.()).then((state) => Object.assign(window, { use, state }));
}

export function html(markup) {
  box.innerHTML = markup;
  return box.querySelector("#it");
}

/** For a React component whose state is kept for it. */
export function controlled(initial, draw, read = (value) => value) {
  return () =>
    new Promise((shown) => {
      let latest;
      function Holder() {
        const [value, set] = useState(initial);
        latest = value;
        setTimeout(shown, 0, () => read(latest));
        return draw(value, set);
      }
      createRoot(box).render(createElement(Holder));
    });
}

/** Tries whose states are what was entered. */
export const same = (...values) => values.map((value) => [value, value]);
export const fills = (find, tries, more) => ({ find, step: { do: "fill", ...more }, tries });
export const selects = (find, tries) => ({ find, step: { do: "select" }, tries });
/** What is entered is the name of the thing to use. */
export const picks = (verb, find, tries, more) => ({ find, step: { do: verb }, tries, named: true, ...more });
