// A step as it is written, and as a person is told of it.

import { asText } from "../../words";

export type Written = Record<string, unknown>;
/** The keys that lead to one text or number inside a step. */
export type Keys = string[];

const CONDITIONS: Record<string, string> = {
  text_contains: "the page says",
  url_contains: "the address has",
  url_matches: "the address matches",
  visible: "the page shows",
  not_visible: "the page does not show",
  exists: "the page has",
  not_exists: "the page lacks",
  js_eval: "this JavaScript is true:",
};

export function fieldsOf(step: unknown): Written {
  return typeof step === "object" && step !== null ? (step as Written) : {};
}

/** Such as `button “Save”` or `label: Email`. */
export function wording(locator: unknown): string {
  const { named, confidence: _, stability: __, note: ___, ...rest } = fieldsOf(locator);
  const [kind = "", value] = Object.entries(rest)[0] ?? [];
  return named === undefined ? `${kind.replace("_", " ")}: ${value}` : `${value} “${named}”`;
}

export function locatorsOf(step: unknown): unknown[] {
  const { locators, locator } = fieldsOf(step);
  return [locators ?? [], locator ?? []].flat();
}

/** The words that a step's element goes by on the page, if its name says something else. */
export function otherName(step: unknown, name: string): string | undefined {
  const all = locatorsOf(step)
    .map(fieldsOf)
    .map((one) => one.named ?? one.label ?? one.aria_label ?? one.text);
  const words = all.find((one) => one !== undefined)?.toString();
  const [called, sought] = [name.toLowerCase(), words?.toLowerCase() ?? ""];
  return called.includes(sought) || (called !== "" && sought.includes(called)) ? undefined : words;
}

export function conditionOf(condition: unknown): string {
  const part = ([key, value]: [string, unknown]): string => {
    if (key === "not") return `not: ${conditionOf(value)}`;
    if (Array.isArray(value)) return value.map(conditionOf).join(key === "any" ? " or " : " and ");
    const { text, named } = fieldsOf(value);
    return `${CONDITIONS[key] ?? key} “${asText(text ?? named ?? value)}”`;
  };
  return Object.entries(fieldsOf(condition)).map(part).join(" and ");
}

/** Each text or number in `value`, which lies at `keys`. */
export function leavesOf(value: unknown, keys: Keys): Keys[] {
  if (typeof value !== "object" || value === null) return typeof value === "boolean" ? [] : [keys];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...keys, key]));
}

export const leafAt = (step: unknown, keys: Keys): unknown =>
  keys.reduce((inner, key) => fieldsOf(inner)[key], step);

export function setLeaf(step: Written, keys: Keys, value: unknown): void {
  fieldsOf(leafAt(step, keys.slice(0, -1)))[keys.at(-1) ?? ""] = value;
}

/** A step, in a few lines that need no knowledge of the format. */
export function summaryOf(step: unknown): string[] {
  return Object.entries(fieldsOf(step)).flatMap(([key, value]) => {
    if (key === "locators" || key === "locator")
      return [value].flat().map((locator) => `found by ${wording(locator)}`);
    const holdsSteps = Array.isArray(value) && value.some((item) => typeof item === "object");
    if (holdsSteps) return [`${key}:`, ...value.flatMap(summaryOf).map((line) => `  ${line}`)];
    const isCondition = ["assert", "wait", "if", "until"].includes(key) && typeof value === "object";
    return `${key}: ${isCondition ? conditionOf(value) : asText(value)}`;
  });
}
