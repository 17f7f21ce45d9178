// Fields whose values never leave the page.

// The Rust side reads the same lists, and `crates/locate/src/secret/asking.rs` says what each is for.
import { ordinary, parts, words } from "./secret-words.json";

const ORDINARY = new RegExp(ordinary.join("|"), "g");
const NAMES_SECRET = new RegExp(
  [...parts.map((part) => part.replaceAll(" ", " ?")), ...words.map((word) => ` ${word} `)].join("|"),
);
const withheld = new WeakSet<Element>();
const holders = new WeakSet<Element>();
/** Lock files record which fields match this as passwords, so it cannot change. New words go in the lists. */
const ASKS =
  /pass(word|wd|code|phrase)|one-time-code|cc-(number|csc)|(^|[^a-z])(pwd|pin(?! ?code)|cv[cv]|secret)([^a-z]|$)|security.?code|api.?key/i;

/** Once a field has held a secret it stays one, also after "Show password" has changed its type. */
export function markSecret(field: Element): void {
  holders.add(field);
}

/** Whether a read must leave a field's value out. */
export function holdsSecret(field: Element): boolean {
  const isLine = field instanceof HTMLInputElement && /^(text|password|tel|number)$/.test(field.type);
  if ((isLine || field instanceof HTMLTextAreaElement) && !withheld.has(field)) {
    const { type, name, id, autocomplete, ariaLabel, labels, value } = field;
    // A label around a text area has the area's first value in its own text.
    const label = labels?.[0]?.textContent.replace(field.textContent, "");
    const names = [type, name, id, isLine ? field.placeholder : "", autocomplete, ariaLabel, label].join(" ");
    const spaced = names.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replace(/[^\p{L}\p{M}]+/gu, " ");
    const said = ` ${spaced.toLowerCase()} `;
    const isCard = /card/.test(said) && /^(\d[ -]?){13,19}$/.test(value);
    const isPin = said.includes(" pin ") && /^\d{4}$/.test(value);
    if (isCard || isPin || NAMES_SECRET.test(said.replace(ORDINARY, ""))) withheld.add(field);
  }
  return withheld.has(field) || isSecret(field);
}

/** Whether a field counts as a password when it is located and fingerprinted. */
export function isSecret(field: Element): boolean {
  if (
    field instanceof HTMLInputElement &&
    /^(text|password|tel|number)$/.test(field.type) &&
    !holders.has(field)
  ) {
    const { type, name, id, placeholder, autocomplete, ariaLabel, labels, value } = field;
    const words = [type, name, id, placeholder, autocomplete, ariaLabel, labels?.[0]?.textContent].join(" ");
    const isCard = /card/i.test(words) && /^(\d[ -]?){13,19}$/.test(value);
    if (isCard || ASKS.test(words)) holders.add(field);
  }
  return holders.has(field);
}
