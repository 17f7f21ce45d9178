// The allowed and blocked sites.

import { useState } from "preact/hooks";
import { Problem } from "../parts/feedback";
import { bound } from "../parts/forms";
import { call } from "../server";
import { noteChange, useLoad, useTask } from "../task";

export function Sites() {
  const sites = useLoad(() => call("sites", {}), []);
  const [typed, setTyped] = useState("");
  const changing = useTask<void>();
  const change = (change: "allow" | "block" | "forget", site: string) =>
    changing.start(async () => {
      await call("sites", { change, site });
      if (change !== "forget") setTyped("");
      noteChange();
    });
  const { allowed = [], blocked = [] } = sites.value ?? {};
  return (
    <section class="card" aria-label="Sites">
      <h2>Sites</h2>
      <p class="note">
        Tabreel acts in your browser only on sites that you allow, and keeps away from those that you block.
      </p>
      <Problem error={sites.error} />
      {[...allowed, ...blocked].map((site) => (
        <div key={site} class="row">
          <span class={`badge ${allowed.includes(site) ? "good" : "bad"}`}>
            {allowed.includes(site) ? "Allowed" : "Blocked"}
          </span>
          <span class="cut grow">{site}</span>
          <button
            type="button"
            class="quiet"
            aria-label={`Forget ${site}`}
            onClick={() => change("forget", site)}
          >
            Forget
          </button>
        </div>
      ))}
      <div class="row">
        <input class="grow" aria-label="Site" placeholder="example.com" {...bound(typed, setTyped)} />
        <button type="button" disabled={!typed} onClick={() => change("allow", typed)}>
          Allow
        </button>
        <button type="button" disabled={!typed} onClick={() => change("block", typed)}>
          Block
        </button>
      </div>
      <Problem error={changing.error} />
    </section>
  );
}
