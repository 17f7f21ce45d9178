// Stands in for three packages of markdown-it in the extension's bundle. The browser has their tables, which are large.

/** `uc.micro`: punctuation and symbols. */
export const [P, S] = [/\p{P}/u, /\p{S}/u];

/** `linkify-it`, which is constructed but never used, since bare addresses are not made links. */
export default class {}

/** `entities`. */
export function decodeHTML(entity: string): string {
  const holder = document.createElement("textarea");
  holder.innerHTML = entity;
  return holder.value;
}

/** A browser also takes the start of a longer word for a name, as in `&notes;`. */
export function decodeHTMLStrict(entity: string): string {
  const decoded = decodeHTML(entity);
  return decoded.length > 1 && decoded.endsWith(";") ? entity : decoded;
}
