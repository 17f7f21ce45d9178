// One gem, with its tags.

import { when } from "../../words";
import { Problem, Spinner } from "../parts/feedback";
import { submitted } from "../parts/forms";
import { Icon, IconButton } from "../parts/icon";
import { Address, Reading } from "../parts/markdown";
import { attemptChange, copy, toast } from "../parts/toasts";
import { address, go } from "../route";
import { call } from "../server";
import { useLoad } from "../task";
import { Versions } from "./versions";

export async function restoreGem(id: string): Promise<void> {
  go("library", await call("restore_gem", { id }));
}

/** `part` is `versions`, or a version's number. */
export function Reader({ id, part }: { id: string; part: string }) {
  const { value: gem, error } = useLoad((following) => call("get_gem", { id }, following), [id]);
  const versions = useLoad((following) => call("gem_history", { id }, following), [id]).value?.versions ?? [];
  const back = (
    <a class="row back" href={address("library")}>
      <Icon name="back" /> All gems
    </a>
  );
  if (!gem)
    return (
      <>
        {back}
        {error ? <Problem error={error} /> : <Spinner>Opening...</Spinner>}
      </>
    );
  const tag = (change: { add?: string[]; remove?: string[] }) =>
    attemptChange(call("tag_gem", { id, ...change }));
  const remove = async () => {
    const deleted = await call("delete_gem", { id });
    toast(`Deleted “${gem.title}”.`, { undo: () => restoreGem(deleted) });
    if (location.hash.startsWith(address("library", id))) go("library");
  };
  const showsVersions = /^(versions|\d+)$/.test(part);
  return (
    <>
      {back}
      <article class="card sheet">
        <div class="row top wrap heading">
          <div class="grow">
            <h2 class="title">{gem.title}</h2>
            <Address url={gem.url} />
          </div>
          {versions.length > 1 && (
            <a class="button" href={address("library", id, showsVersions ? "" : "versions")}>
              {showsVersions ? "Back to the text" : `${versions.length} versions`}
            </a>
          )}
          <button type="button" onClick={() => copy(gem.content)}>
            Copy
          </button>
          <button type="button" class="danger" onClick={() => attemptChange(remove())}>
            Delete
          </button>
        </div>
        <p class="note">
          {[gem.source_type, gem.author, `Saved ${when(gem.updated_at)}`].filter(Boolean).join(" · ")}
        </p>
        <form
          class="row wrap"
          onSubmit={submitted((field, form) => {
            void tag({ add: [field("tag")] });
            form.reset();
          })}
        >
          {!gem.complete && <span class="badge warning">Some is missing</span>}
          {gem.tags.map((name) => (
            <span key={name} class="badge tag">
              {name}
              <IconButton
                icon="close"
                label={`Remove the tag ${name}`}
                onClick={() => tag({ remove: [name] })}
              />
            </span>
          ))}
          <input name="tag" class="small" aria-label="Add a tag" placeholder="Add a tag" required />
        </form>
        {(gem.prompt || gem.summary) && <p class="answer">{gem.prompt ?? gem.summary}</p>}
        <hr />
        {showsVersions ? (
          <Versions id={id} all={versions} chosen={Number(part) || versions.length} />
        ) : (
          <Reading {...gem} />
        )}
      </article>
    </>
  );
}
