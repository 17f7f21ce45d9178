// Rows as a table, and pages of a long list.

import type { ComponentChildren } from "preact";
import { isWeb } from "../../markdown";
import { asText } from "../../words";

export type Cells = Record<string, unknown>;

/** What is wider or longer than its place scrolls there, and the keyboard can reach it. */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls.
    <section class="scroller" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

/** `columns` gives each heading with the key of its cells. By default the keys are the headings. */
export function Table({
  label,
  rows,
  columns,
}: {
  label: string;
  rows: Cells[];
  columns?: [string, ComponentChildren][];
}) {
  const shown = columns ?? [...new Set(rows.flatMap(Object.keys))].map((key): [string, string] => [key, key]);
  return (
    <Scroller label={label}>
      <table>
        <thead>
          <tr>
            {shown.map(([key, heading]) => (
              <th key={key}>{heading || "Column"}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {shown.map(([key]) => (
                <td key={key}>
                  <Cell value={row[key]} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

export function Cell({ value }: { value: unknown }) {
  const text = asText(value);
  return isWeb(text) && !/\s/.test(text) ? (
    <a href={text} target="_blank" rel="noreferrer">
      {text}
    </a>
  ) : (
    text
  );
}

export function Pager({
  offset,
  size,
  total,
  onOffset,
}: {
  offset: number;
  size: number;
  total: number;
  onOffset(offset: number): void;
}) {
  if (total <= size && offset === 0) return null;
  return (
    <span class="row">
      <button
        type="button"
        class="quiet"
        disabled={offset === 0}
        onClick={() => onOffset(Math.max(0, offset - size))}
      >
        Previous
      </button>
      <span class="note">
        {offset / size + 1} of {Math.ceil(total / size)}
      </span>
      <button
        type="button"
        class="quiet"
        disabled={offset + size >= total}
        onClick={() => onOffset(offset + size)}
      >
        Next
      </button>
    </span>
  );
}
