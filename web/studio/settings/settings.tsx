// The Settings screen: one page for each task.

import type { JSX } from "preact";
import type { Setting } from "../../settings";
import { Problem, Spinner } from "../parts/feedback";
import { address, type Place } from "../route";
import { call } from "../server";
import { useLoad, useRefresh } from "../task";
import { Connect } from "./connect";
import { Fields } from "./fields";
import { Health } from "./health";
import { Logins } from "./logins";
import { Model } from "./model";
import { Sites } from "./sites";

const PAGES: Record<string, [title: string, draw: (all: Setting[]) => JSX.Element]> = {
  model: [
    "Model",
    (all) => (
      <>
        <Model all={all} />
        <Fields title="Asking" group="asking" all={all} />
      </>
    ),
  ],
  sites: [
    "Sites and safety",
    (all) => (
      <>
        <Sites />
        <Fields title="Safety" group="sites" all={all} />
      </>
    ),
  ],
  logins: ["Passwords and logins", () => <Logins />],
  keeping: ["Library and runs", (all) => <Fields title="Library and runs" group="keeping" all={all} />],
  telling: [
    "Notifications",
    (all) => <Fields title="When a watch or a schedule has news" group="telling" all={all} />,
  ],
  browser: [
    "Browsers",
    (all) => (
      <>
        <Connection />
        <Fields title="Tabreel's own browser" group="browser" all={all} />
      </>
    ),
  ],
  health: ["Health", () => <Health />],
};

export function Settings({ thing }: Place) {
  const { value, error } = useLoad((following) => call("settings", {}, following), []);
  const page = thing in PAGES ? thing : "model";
  const [title, draw] = PAGES[page] ?? [];
  return (
    <div class="split narrow">
      <section class="side" aria-label="Kinds of setting">
        <h1>Settings</h1>
        <ul class="list topics">
          {Object.entries(PAGES).map(([name, [title]]) => (
            <li key={name}>
              <a href={address("settings", name)} aria-current={name === page}>
                {title}
              </a>
            </li>
          ))}
        </ul>
      </section>
      <section key={page} class="page" aria-label={`Settings for ${title}`}>
        <Problem error={error} />
        {value ? draw?.(value) : !error && <Spinner>Loading...</Spinner>}
      </section>
    </div>
  );
}

function Connection() {
  const tabs = useLoad(() => call("user_tabs", {}), []);
  useRefresh(tabs, 2500);
  return <Connect isConnected={Boolean(tabs.value)} />;
}
