// Errors and warnings as a screen says them: in plain words, and with a button where a terminal is given a command.

import type { Failure } from "./failure";

/** A place in the Studio, or a change to the lists of sites. */
export type Remedy = { label: string } & ({ place: string } | { change: "allow" | "forget"; site: string });

export interface Advice {
  message: string;
  hint: string;
  remedy?: Remedy;
}

const place = (label: string, place: string): Remedy => ({ label, place });
const MODEL = place("Choose a model", "settings/model");
const CONNECT = place("Connect your browser", "settings/browser");

/** By the command that a hint names. */
const COMMANDS: [RegExp, (word: string) => [string, Remedy?]][] = [
  [
    /tabreel sites allow ([^\s`]+)/,
    (site) => ["Allow the site, and try again.", { label: `Allow ${site}`, change: "allow", site }],
  ],
  [
    /tabreel sites forget ([^\s`]+)/,
    (site) => ["Unblock the site, and try again.", { label: `Unblock ${site}`, change: "forget", site }],
  ],
  [/tabreel sites/, () => ["You can change that in the settings.", place("Open Sites", "settings/sites")]],
  [
    /tabreel secret/,
    () => ["Give the password, or store it for this site.", place("Open Passwords", "settings/logins")],
  ],
  [/tabreel login/, () => ["Log in again.", place("Open Logins", "settings/logins")]],
  [
    /tabreel config set remote_/,
    () => ["You can agree to that in the settings.", place("Open the settings", "settings/keeping")],
  ],
  [
    /tabreel config/,
    () => ["You can change that in the settings.", place("Open the settings", "settings/sites")],
  ],
  [/tabreel setup/, () => ["Set up the extension, and keep your browser open.", CONNECT]],
  [
    /tabreel doctor/,
    () => ["The health check says what to mend.", place("Check the health", "settings/health")],
  ],
  [/--ignore-robots/, () => ["If the site is yours to read, say so when you save it."]],
  [/--accept/, () => ["If the page is right as it is, accept it."]],
  [/--pages/, () => ["If a part of the list will do, watch only its first pages."]],
  [/tabreel (watch|schedule) remove/, () => ["Choose another name."]],
  [/tabreel (watch|schedule) list/, () => ["It may have been removed."]],
  [/^Give a plain name/, () => ['Leave out / \\ : * ? " < > and |.']],
  [/^Remove its schedule/, () => ["Remove its schedule first.", place("Open Watches", "watches")]],
  [/^Choose one of these by its name/, () => ["Choose another list."]],
  [/step's `columns`/, () => ["Choose the list and its columns again."]],
  [/give the step `pages`/, () => ["Narrow the list first, or give the step a number of pages."]],
  [/put it in a `try`/, () => ["Check the values that you gave, and run it again."]],
  [/--headed/, () => ["Press Go on when you have done what the step asks."]],
  [/same command/, () => ["Try again. No row that has run is repeated."]],
  [/Or add a column of that name/, () => ["Fill it in, or add a column of that name to the spreadsheet."]],
  [/^Add the schedule with --input/, () => ["Add the schedule with a value for it."]],
  [/`inputs`\.$/, () => ["Fill it in."]],
];
const UNGRANTED = /acting on (\S+) needs a grant/i;
const MODEL_KINDS = ["no_model", "model_key", "model_config"];
const IS_COMMAND = /`tabreel |(^|[\s`])--[a-z]|TABREEL_[A-Z]|same command/;

/** An address or a file's name at the start stays as it is. */
export const sentence = (text: string) =>
  /^\S*[./]\S/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);

/** Without commands, status lines and markup. */
export function plain(text: string): string {
  const sentences = text
    .replace("runs `tabreel tick`", "looks for what is due")
    .split(/(?<=[.!?]) +(?=\p{Lu})/u);
  const kept = sentences.filter((one) => !IS_COMMAND.test(one));
  return (kept.length > 0 ? kept : sentences)
    .join(" ")
    .replace(/ \((HTTP \d+|os error \d+|net::\w+)\)/g, "")
    .replace(/\bnet::ERR_(\w+)/g, (_, cause: string) => cause.toLowerCase().replaceAll("_", " "))
    .replace(/(?<=^| )<\w+(?: (?:class|id)="[^"]*")?>(?:( )(?=")|(?=[ .,;]|$))/g, (_, named) =>
      named ? "" : "an element",
    )
    .replace(/\b([A-Z]+)_(API_KEY|BASE_URL)\b/g, (_, __, what) =>
      what === "API_KEY" ? "the key" : "the address",
    );
}

/** For the warnings that a button can answer. */
export function remedyFor(warnings: string[]): Remedy | undefined {
  const remedies = warnings.map((hint) => advise({ message: "", hint }).remedy);
  return remedies.find((remedy) => remedy && "site" in remedy);
}

export function advise({ kind = "", message, hint }: Omit<Failure, "kind"> & { kind?: string }): Advice {
  const said = sentence(plain(message)).replace(/(?<![.!?]"?)$/, ".");
  // The failure of a row or a schedule comes without its hint.
  const [, site] = UNGRANTED.exec(message) ?? [];
  if (site)
    return {
      ...advise({ message: "", hint: `tabreel sites allow ${site}` }),
      message: `Tabreel may not yet act on ${site} with your logins.`,
    };
  if (MODEL_KINDS.includes(kind))
    return { message: said, hint: "Choose a model, and test it.", remedy: MODEL };
  for (const [command, advice] of COMMANDS) {
    const found = command.exec(hint);
    if (!found) continue;
    const [instead, remedy] = advice(found[1] ?? "");
    return { message: said, hint: instead, remedy };
  }
  const next = plain(hint);
  return { message: said, hint: IS_COMMAND.test(next) ? "Check that, and try again." : next };
}
