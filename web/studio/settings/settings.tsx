// The Settings screen.

import { Hint, Problem, Spinner, sentence } from "../parts/feedback";
import { Icon } from "../parts/icon";
import { attempt, toast } from "../parts/toasts";
import { call, type Output } from "../server";
import { useLoad } from "../store";
import { Sites } from "./sites";

type Setting = Output<"settings">[number];

const GROUPS: [string, RegExp][] = [
  ["Model", /^(model|assistant|context|default_prompt|embedding|manual|remote)/],
  ["Keys and servers", /^(anthropic|openai|ollama)/],
  ["Browser and safety", /^/],
];
const WORDS: Record<string, string> = {
  api: "API",
  url: "address",
  cdp: "debugging address",
  openai: "OpenAI",
  args: "flags",
  javascript: "JavaScript",
  days: "(days)",
  cents: "(cents)",
};

export function Settings() {
  const settings = useLoad(() => call("settings", {}), []);
  const groupOf = ({ name }: Setting) => GROUPS.find(([, pattern]) => pattern.test(name))?.[0];
  const change = async (name: string, value: string) => {
    if (await attempt(call("settings", { name, value }))) toast("Saved.");
    settings.reload();
  };
  return (
    <div class="page">
      <h1>Settings</h1>
      <Problem error={settings.error} />
      {!settings.value && settings.busy && <Spinner>Loading...</Spinner>}
      {settings.value &&
        GROUPS.map(([title]) => (
          <section key={title} class="card" aria-label={title}>
            <h2>{title}</h2>
            {settings.value?.map(
              (one) =>
                groupOf(one) === title && (
                  <Field key={one.name} setting={one} onChange={(value) => change(one.name, value)} />
                ),
            )}
          </section>
        ))}
      <Sites />
      <Health />
    </div>
  );
}

function Field({
  setting: { name, kind, about, value },
  onChange,
}: {
  setting: Setting;
  onChange(value: string): void;
}) {
  const entered = ({ currentTarget: field }: { currentTarget: HTMLInputElement }) => {
    onChange(kind === "switch" ? String(field.checked) : field.value);
    if (kind === "key") field.value = "";
  };
  return (
    <div class="setting">
      <label for={name}>
        <strong>
          {sentence(
            name
              .split("_")
              .map((word) => WORDS[word] ?? word)
              .join(" "),
          )}
        </strong>
        <span class="note">
          <Hint text={about} />
        </span>
      </label>
      <div class="row">
        {kind === "switch" && (
          <input id={name} type="checkbox" checked={value === "true"} onChange={entered} />
        )}
        {kind === "key" && (
          <input
            id={name}
            class="grow"
            type="password"
            autocomplete="off"
            placeholder={value ? "Stored, and never shown" : "Not set"}
            onChange={entered}
          />
        )}
        {kind === "key" && value && (
          <button type="button" class="quiet" onClick={() => onChange("")}>
            Remove
          </button>
        )}
        {(kind === "text" || kind === "number") && (
          <input id={name} class="grow" defaultValue={value ?? ""} placeholder="Default" onChange={entered} />
        )}
      </div>
    </div>
  );
}

function Health() {
  const checks = useLoad(() => call("doctor", {}), []);
  return (
    <section class="card" aria-label="Health">
      <div class="row">
        <h2 class="grow">Health</h2>
        {checks.busy ? (
          <Spinner>Checking...</Spinner>
        ) : (
          <button type="button" onClick={checks.reload}>
            Check again
          </button>
        )}
      </div>
      <Problem error={checks.error} />
      {checks.value?.map(({ name, status, detail, fix }) => (
        <div key={name + detail} class={`check ${status}`}>
          <Icon name={status === "ok" ? "check" : "alert"} />
          <strong>
            {sentence(name)}
            <span class="unseen">: {status}</span>
          </strong>
          <span>
            {detail}
            {fix && (
              <span class="note">
                <br />
                <Hint text={fix} />
              </span>
            )}
          </span>
        </div>
      ))}
    </section>
  );
}
