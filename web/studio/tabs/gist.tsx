// The card for a page that was read or a conversation that was captured.

import { useState } from "preact/hooks";
import type { Following } from "../../failure";
import { Answer, type Answered, AskButton, SaveButton } from "../parts/answer";
import { Warnings } from "../parts/feedback";
import { submitted } from "../parts/forms";
import { Address, Reading } from "../parts/markdown";
import { copy } from "../parts/toasts";
import { call, type Output, type Request } from "../server";
import { useTask } from "../task";
import { NewWatch } from "../watches/new-watch";

type Read = Output<"read_page">;

export interface Gist extends Pick<Read, "url" | "title" | "content" | "turns" | "complete" | "warnings"> {
  facts: (string | null | undefined)[];
  /** The server's name for it. Saving and asking go by that, since its tab may have moved on. */
  card: string;
}

export async function read(page: Request<"read_page">, following: Following): Promise<Gist> {
  const { card, shown } = await call("show_page", { page }, following);
  return { ...shown, card, facts: [shown.page_type, shown.author, shown.published?.slice(0, 10)] };
}

export async function capture(following: Following): Promise<Gist> {
  const { card, shown } = await call("show_panel", {}, following);
  return {
    ...shown,
    card,
    content: shown.turns
      .map(({ role, content }) => `## ${role === "user" ? "You" : "Claude"}\n\n${content}`)
      .join("\n\n"),
    facts: ["chat", `${shown.extra.message_count} messages`],
  };
}

export function GistCard({ gist }: { gist: Gist }) {
  const { card } = gist;
  const [isWatching, setWatching] = useState(false);
  const asking = useTask<Answered>(`ask ${card}`);
  const ask = (prompt: string) =>
    asking.start(async (following) => {
      const answered = await call("ask_about_card", { card, prompt }, following);
      // The page's own warnings are on the card already.
      return { ...answered, warnings: answered.warnings.filter(({ kind }) => kind === "model") };
    });
  return (
    <article class="card sheet">
      <div class="row top wrap heading">
        <div class="grow">
          <h2 class="title">{gist.title || "Untitled"}</h2>
          <Address url={gist.url} />
        </div>
        <button type="button" onClick={() => copy(gist.content)}>
          Copy
        </button>
        {gist.url?.startsWith("http") && (
          <button type="button" onClick={() => setWatching(true)}>
            Watch it
          </button>
        )}
        <SaveButton id={card} label="Save" save={() => call("save_card", { card })} />
      </div>
      <div class="row wrap">
        <span class={`badge ${gist.complete ? "good" : "warning"}`}>
          {gist.complete ? "Complete" : "Some is missing"}
        </span>
        {gist.facts.map(
          (fact) =>
            fact && (
              <span key={fact} class="badge">
                {fact}
              </span>
            ),
        )}
      </div>
      <Warnings of={gist.warnings} />
      <form class="row" onSubmit={submitted((field) => ask(field("question")))}>
        <input
          class="grow"
          name="question"
          aria-label="Question"
          placeholder="Ask about this page, or leave it empty for a summary"
        />
        <AskButton asking={asking} />
      </form>
      <Answer asking={asking} />
      <hr />
      <Reading {...gist} />
      {isWatching && <NewWatch url={gist.url} title={gist.title} onClose={() => setWatching(false)} />}
    </article>
  );
}
