// The Studio's frame: its screens, and the state of its link.

import { render } from "preact";
import { Library } from "./library/library";
import { ignoreRepeats } from "./once";
import { Empty, Spinner } from "./parts/feedback";
import { Icon } from "./parts/icon";
import { Toasts } from "./parts/toasts";
import { address, route } from "./route";
import { Scripts } from "./scripts/scripts";
import { enter, link } from "./server";
import { Settings } from "./settings/settings";
import { useStore } from "./store";
import { Tabs } from "./tabs/tabs";
import { Watches } from "./watches/watches";

const SCREENS = [
  { name: "tabs", title: "Tabs", Screen: Tabs },
  { name: "library", title: "Library", Screen: Library },
  { name: "scripts", title: "Scripts", Screen: Scripts },
  { name: "watches", title: "Watches", Screen: Watches },
  { name: "settings", title: "Settings", Screen: Settings },
] as const;

function Studio() {
  const [standing, { screen, ...place }] = [useStore(link), useStore(route)];
  const { name, title, Screen } = SCREENS.find(({ name }) => name === screen) ?? SCREENS[0];
  document.title = `${title} · Tabreel Studio`;
  if (standing === "opening" || standing === "shut") {
    return (
      <main class="alone">
        <h1>Tabreel Studio</h1>
        {standing === "opening" ? (
          <Spinner>Connecting...</Spinner>
        ) : (
          <Empty icon="lock" title="This window needs a new link">
            Each link works once. Press Studio in the extension's popup, or press Enter in the terminal that
            started the Studio.
          </Empty>
        )}
      </main>
    );
  }
  return (
    <>
      <nav aria-label="Screens">
        <img src="/assets/icon.svg" alt="Tabreel" width="30" height="30" />
        {SCREENS.map((one) => (
          <a key={one.name} href={address(one.name)} aria-current={one.name === name ? "page" : undefined}>
            <Icon name={one.name} />
            {one.title}
          </a>
        ))}
      </nav>
      <main>
        {standing === "lost" && (
          <div class="banner" role="alert">
            <Spinner>The connection to Tabreel was lost. Reconnecting...</Spinner>
          </div>
        )}
        <Screen {...place} />
        <Toasts />
      </main>
    </>
  );
}

addEventListener("hashchange", () => location.hash.startsWith("#link=") && enter());
ignoreRepeats();
void enter();
render(<Studio />, document.body);
