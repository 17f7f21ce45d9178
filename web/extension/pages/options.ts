// The options page: the same settings and sites as the Studio's.

import { advise } from "../../advice";
import { aboutOf, choicesFor, labelOf, overrideOf, type Setting, settingsIn } from "../../settings";
import { byId, make, withCode } from "./elements";
import { failureOf, request, type Sites } from "./host";
import { studioButton } from "./studio";

const GROUPS = ["sites", "provider", "asking", "keeping", "telling", "browser"] as const;
const SAVED_KEY = "Saved. Type another to replace it.";

function said(error: unknown): string {
  const { message, hint } = advise(failureOf(error));
  return `${message} ${hint}`;
}

/** A page that closes takes its requests with it, so what is typed is noted at once, and stored on the next visit at the latest. */
function field(setting: Setting): HTMLElement {
  const { name, kind, value } = setting;
  const type = { text: "text", number: "text", switch: "checkbox", key: "password" }[kind];
  const options = choicesFor(setting)?.map(([value, title]) => make("option", { value }, title));
  const input = options
    ? make("select", {}, ...options)
    : name.endsWith("prompt")
      ? make("textarea", { rows: 3 })
      : make("input", { type, checked: value === "true" });
  const draft = localStorage.getItem(name);
  Object.assign(input, { id: name, spellcheck: false, autocomplete: "off" });
  if (kind === "key") Object.assign(input, { placeholder: value ? SAVED_KEY : "" });
  else input.value = draft ?? value ?? "";

  const note = make("span", { className: "note warning", role: "status" }, overrideOf(setting));
  const remove = make(
    "button",
    { type: "button", className: "quiet", hidden: kind !== "key" || !value },
    "Remove",
  );
  const save = async (text: string) => {
    try {
      await request("settings", { name, value: text });
      if (localStorage.getItem(name) === text) localStorage.removeItem(name);
      if (!setting.overridden_by) Object.assign(note, { textContent: "Saved", className: "note done" });
      if (kind === "key") Object.assign(input, { value: "", placeholder: text ? SAVED_KEY : "" });
      remove.hidden = kind !== "key" || !text;
    } catch (error) {
      Object.assign(note, { textContent: `Not saved. ${said(error)}`, className: "note error" });
    }
  };
  input.onchange = () => save(kind === "switch" && "checked" in input ? String(input.checked) : input.value);
  if (kind === "text" || kind === "number") input.oninput = () => localStorage.setItem(name, input.value);
  remove.onclick = () => save("");
  if (draft !== null) void save(draft);

  const heading = make(
    "div",
    { className: "row wrap" },
    make("label", { htmlFor: name }, labelOf(setting)),
    note,
    remove,
  );
  if (kind === "switch") heading.prepend(input);
  const about = make("small", {}, ...withCode(aboutOf(setting)));
  return make("div", { className: "field" }, heading, ...(kind === "switch" ? [] : [input]), about);
}

function showSites({ allowed, blocked }: Sites): void {
  const row = (site: string, standing: string, tone: string) =>
    make(
      "li",
      { className: "row" },
      make("span", { className: "grow" }, site),
      make("span", { className: `note ${tone}` }, standing),
      make(
        "button",
        { className: "quiet", ariaLabel: `Forget ${site}`, onclick: () => changeSite("forget", site) },
        "Forget",
      ),
    );
  const rows = [
    ...allowed.map((site) => row(site, "Allowed", "done")),
    ...blocked.map((site) => row(site, "Blocked", "error")),
  ];
  byId("sites").replaceChildren(
    ...(rows.length > 0 ? rows : [make("li", { className: "note" }, "No site is allowed or blocked.")]),
  );
}

async function changeSite(change: "allow" | "block" | "forget", site: string): Promise<void> {
  try {
    showSites(await request("sites", { change, site }));
    byId("site-problem").textContent = "";
    if (change !== "forget") byId<HTMLInputElement>("site").value = "";
  } catch (error) {
    byId("site-problem").replaceChildren(...withCode(said(error)));
  }
}

async function load(): Promise<void> {
  try {
    const [settings, sites] = await Promise.all([request("settings", {}), request("sites", {})]);
    for (const group of GROUPS) byId(`${group}-settings`).append(...settingsIn(group, settings).map(field));
    byId("more").append(studioButton("Test the model in the Studio", "settings", "model"));
    showSites(sites);
    [byId("work").hidden, byId("trouble").hidden] = [false, true];
  } catch (error) {
    const { message, hint } = failureOf(error);
    byId("problem").textContent = message;
    byId("fix").replaceChildren(...withCode(hint));
    byId("trouble").hidden = false;
    setTimeout(load, 1500);
  }
}

for (const change of ["allow", "block"] as const) {
  byId(change).onclick = () => changeSite(change, byId<HTMLInputElement>("site").value);
}
// Leaving a field is what stores it.
document.onvisibilitychange = () => document.hidden && (document.activeElement as HTMLElement | null)?.blur();
void load();
