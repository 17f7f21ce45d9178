// Text from pages and models, with its formulas drawn.

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import temml from "temml";
import { isWeb, type Pictures, toHtml } from "../../markdown";

export function Markdown({ text, pictures }: { text: string; pictures?: Pictures }) {
  const [html, holder] = [
    useMemo(() => toHtml(text, pictures), [text, pictures]),
    useRef<HTMLDivElement>(null),
  ];
  useLayoutEffect(() => holder.current?.querySelectorAll<HTMLElement>(".maths").forEach(drawFormula), [html]);
  return <div ref={holder} class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}

function drawFormula(element: HTMLElement): void {
  const [tex, displayMode] = [element.textContent, element.matches(".block")];
  if (displayMode) element.tabIndex = 0;
  try {
    temml.render(tex, element, { displayMode, throwOnError: true });
  } catch {
    element.replaceChildren(Object.assign(document.createElement("code"), { textContent: tex }));
  }
}

export function Address({ url }: { url: string | null }) {
  if (!url || !isWeb(url)) return null;
  return (
    <a class="cut" href={url} target="_blank" rel="noreferrer">
      {url}
    </a>
  );
}

interface Content {
  content: string;
  turns?: { role: string; content: string }[] | null;
  pictures?: Pictures;
}

/** A page as a page, and a chat as a chat. */
export function Reading({ content, turns, pictures }: Content) {
  if (!turns?.length) return <Markdown text={content} pictures={pictures} />;
  return (
    <div class="turns">
      {turns.map(({ role, content }, index) => (
        <div key={index} class={`turn ${role}`}>
          <span class="eyebrow">{role === "user" ? "You" : "Assistant"}</span>
          {role === "user" ? (
            <p class="value">{asTyped(content)}</p>
          ) : (
            <Markdown text={content} pictures={pictures} />
          )}
        </div>
      ))}
    </div>
  );
}

/** An export has a message as it was typed. One from a page has been escaped, and is known by having no bare mark left. */
function asTyped(message: string): string {
  const escaped = /\\([!-/:-@[-`{-~])/g;
  const isRaw = /[\\*`]|(?<! {2}|\n)\n(?!\n)/.test(message.replace(escaped, ""));
  return isRaw ? message : message.replace(escaped, "$1");
}
