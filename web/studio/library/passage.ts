// Opening a gem at the passage that a search or an answer found.

import type { Output } from "../server";

export type Passage = Output<"search_library">["gems"][number]["passage"];

let sought: { id: string; passage: Passage } | undefined;

/** For the link that is about to open the gem. */
export function seek(id: string, passage: Passage): void {
  sought = { id, passage };
}

/** The passage is Markdown and the gem has been drawn, so only their letters can be compared. */
export function showSought(id: string, gem: Element): void {
  const text = sought?.id === id ? sought.passage?.text : undefined;
  if (!text) return;
  sought = undefined;
  const letters = (words: string) => words.replace(/\]\([^)\s]*\)/g, "").replace(/[^\p{L}\p{N}]/gu, "");
  const lines = text.split("\n").map(letters);
  const start = (lines.find((line) => line.length > 30) ?? lines.find(Boolean) ?? "").slice(0, 60);
  const blocks = gem.querySelectorAll(".highlight, .turn.user, .prose :is(p, li, pre, tr, h1, h2, h3, h4)");
  const found = [...blocks].find((block) => letters(block.textContent).includes(start));
  found?.classList.add("sought");
  found?.scrollIntoView({ block: "center" });
}

/** A snippet is cut out of Markdown anywhere, so it cannot be parsed. */
export function withoutMarks(snippet: string): string {
  return snippet.replace(/\]\([^)\s]*\)?|!?\[(?=[^\]]*\]\()|\*\*|(?<=^|\s)#{1,6} /g, "");
}
