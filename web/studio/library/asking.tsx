// The library's answer to a question, with the gems that it rests on.

import { Answer } from "../parts/answer";
import { Empty } from "../parts/feedback";
import { address } from "../route";
import type { Output } from "../server";
import type { Followed } from "../task";
import { seek, withoutMarks } from "./passage";

export type LibraryAnswer = Output<"ask_library">;

export function Asking({ asking }: { asking: Followed<LibraryAnswer> }) {
  const { value, busy, error, streamed } = asking;
  if (!value && !busy && !error && !streamed)
    return (
      <Empty icon="spark" title="Ask your library">
        Type a question into the search field, and press Ask.
      </Empty>
    );
  const ended = busy ? undefined : value;
  const cited = ended?.sources.filter(({ cited }) => cited) ?? [];
  const sources = cited.length > 0 ? cited : (ended?.sources ?? []);
  return (
    <article class="card sheet">
      <h2 class="title">{ended?.question ?? "Your library's answer"}</h2>
      <Answer asking={asking} canSave={ended?.answered} />
      {sources.length > 0 && <h3>{cited.length > 0 ? "Sources" : "The nearest gems"}</h3>}
      <ul class="list">
        {sources.map(({ id, number, title, passages: [passage] }) => (
          <li key={id}>
            <a href={address("library", id)} onClick={() => seek(id, passage)}>
              <strong class="cut">
                [{number}] {title}
              </strong>
              <span class="snippet">{withoutMarks(passage?.text ?? "")}</span>
            </a>
          </li>
        ))}
      </ul>
    </article>
  );
}
