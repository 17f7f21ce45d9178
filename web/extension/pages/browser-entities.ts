// Stands in for the `entities` package in the extension's bundle, where its table of names would add a third to the size.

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
