// Text from pages and models as HTML. HTML in it stays text, only web and mail links are links, and no picture is fetched.

import MarkdownIt from "markdown-it";

/** The pictures that are kept on this machine: a `data:` address for each address in the text. */
export type Pictures = Record<string, string>;

const markdown = new MarkdownIt({ html: false });
const { rules } = markdown.renderer;
const { escapeHtml } = markdown.utils;

/** A price is no formula: a dollar sign that closes one has no space before it and no digit after it. */
const FORMULAS: [RegExp, string][] = [
  [/\$\$([^$]+)\$\$/y, "block"],
  [/\\\[((?=[^\]]*[\\^_={])(?:(?!\\\]).){1,2000})\\\]/sy, "block"],
  [/\\\(((?:(?!\\\)).){1,1000})\\\)/sy, "inline"],
  [/\$(?!\s)((?:\\.|[^$\\\n]){1,1000})(?<!\s)\$(?!\d)/y, "inline"],
];

export const isWeb = (address: string) => /^(https?:\/\/|mailto:)/i.test(address.trim());

/** Every tag in it is the renderer's own. A formula is left as its TeX, in an element of the class `maths`. */
export function toHtml(text: string, pictures: Pictures = {}): string {
  const kept = Object.entries(pictures).map(([address, data]) => [markdown.normalizeLink(address), data]);
  return markdown.render(text, Object.assign(Object.create(null), Object.fromEntries(kept)));
}

// A kept picture may have any address, so it is the rule for links that checks theirs.
markdown.validateLink = () => true;
rules.image = (tokens, at, _, pictures: Pictures) => {
  const [words, kept] = [escapeHtml(tokens[at]?.content ?? ""), pictures[tokens[at]?.attrGet("src") ?? ""]];
  return kept
    ? `<img src="${escapeHtml(kept)}" alt="${words}">`
    : `<span class="picture">${words || "Picture"}</span>`;
};
rules.link_open = (tokens, at) => {
  const address = tokens[at]?.attrGet("href") ?? "";
  return isWeb(address) ? `<a href="${escapeHtml(address)}" target="_blank" rel="noreferrer">` : "<a>";
};
// Whatever scrolls has to be reachable by keyboard.
rules.fence = (tokens, at) => `<pre tabindex="0"><code>${escapeHtml(tokens[at]?.content ?? "")}</code></pre>`;
rules.table_open = () => `<table tabindex="0">`;
// Alignment would be an inline style, which the page's policy forbids.
rules.td_open = () => "<td>";
rules.th_open = () => "<th>";
rules.maths = (tokens, at) =>
  `<span class="maths ${tokens[at]?.info}">${escapeHtml(tokens[at]?.content ?? "")}</span>`;

// The only tags that Tabreel writes: a break in a table's cell, and raised and lowered text.
markdown.inline.ruler.push("tag", (state, silent) => {
  const [tag] = /^<(br|\/?su[bp])>/.exec(state.src.slice(state.pos, state.pos + 6)) ?? [];
  if (!tag) return false;
  if (!silent) state.push("html_inline", "", 0).content = tag;
  state.pos += tag.length;
  return true;
});

markdown.inline.ruler.before("escape", "maths", (state, silent) => {
  for (const [pattern, info] of FORMULAS) {
    pattern.lastIndex = state.pos;
    const [whole, content] = pattern.exec(state.src) ?? [];
    if (!whole || state.pos + whole.length > state.posMax) continue;
    if (!silent) Object.assign(state.push("maths", "", 0), { content, info });
    state.pos += whole.length;
    return true;
  }
  return false;
});

// A formula on lines of its own may hold a line that would otherwise begin a list or end a heading.
markdown.block.ruler.before(
  "fence",
  "maths",
  (state, first, last, silent) => {
    const line = (at: number) => state.getLines(at, at + 1, 0, false).trim();
    const closer = { $$: "$$", "\\[": "\\]" }[line(first)];
    let end = first + 1;
    while (closer && end < last && line(end) !== closer && line(end) !== "") end++;
    if (!closer || end === last || line(end) !== closer) return false;
    const content = state.getLines(first + 1, end, 0, false);
    if (!silent) Object.assign(state.push("maths", "", 0), { content, info: "block" });
    state.line = end + 1;
    return true;
  },
  { alt: ["paragraph"] },
);
