// Counts and times in words.

export const counted = (count: number, thing: string) =>
  `${count.toLocaleString()} ${thing}${count === 1 ? "" : "s"}`;

export const when = (time: string) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** A name such as `order_number`, as a label. */
export const spoken = (name: string) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

export function asText(value: unknown): string {
  if (Array.isArray(value)) return value.map(asText).join(", ");
  if (typeof value !== "object") return String(value ?? "");
  return Object.entries(value ?? {})
    .map(([name, inner]) => `${name}: ${asText(inner)}`)
    .join("; ");
}
