// The settings as the Studio and the options page group and word them.

import { plain, sentence } from "./advice";
import type { Operations } from "./operations";

export type Setting = Operations["settings"]["output"][number];
export type Group = keyof typeof GROUPS;

/** Each setting's label, and an explanation where the terminal's would not do. */
const GROUPS = {
  provider: {
    model: ["Model"],
    ollama_host: ["Ollama's address", "Leave it empty if Ollama runs on this machine."],
    anthropic_api_key: ["Anthropic API key", "It is kept on this machine, and never shown again."],
    anthropic_base_url: ["Anthropic address", "Leave it empty unless you use a gateway."],
    openai_base_url: ["Server address", "Leave it empty for OpenAI itself."],
    openai_api_key: ["OpenAI API key", "A server of your own may need none."],
  },
  asking: {
    default_prompt: ["Usual question", "What to ask about a page when you type nothing. Default: a summary."],
    assistant_budget_cents: ["Budget for a conversation, in cents"],
    model_prices: ["The model's prices"],
    context_tokens: ["Context size, in tokens"],
  },
  sites: {
    only_allowed_sites: ["Only read allowed sites", "Tabs and saved pages from any other site are hidden."],
    allow_javascript: [
      "Let agents run JavaScript",
      "An agent's JavaScript is held to none of Tabreel's rules.",
    ],
  },
  keeping: {
    keep_runs_days: ["Days to keep past runs"],
    manual_enrichment: ["Do not tag and summarise what I save", "Otherwise a model on this machine does so."],
    remote_enrichment: ["Also let a model on another machine do so"],
    embedding_model: ["Model for searching by meaning"],
  },
  telling: {
    notifications: ["Desktop notifications", "Each change and each failure is shown on your desktop."],
    webhook: ["Webhook address"],
    webhook_format: ["Webhook format", "The kind of message that the address takes."],
    timer: [
      "The system's timer",
      "It runs watches and schedules while your browser is closed. A change counts from the next one that you add.",
    ],
  },
  browser: {
    browser: ["Browser for scripts"],
    browser_args: ["Flags for that browser"],
    cdp: ["Debugging address"],
  },
} satisfies Record<string, Record<string, [string, string?]>>;

/** The values of a setting that takes only a few, with their words. */
const CHOICES: Record<string, Record<string, string>> = {
  notifications: { "": "On", off: "Off" },
  webhook_format: { "": "By its address", slack: "Slack", ntfy: "ntfy", json: "JSON" },
  timer: { "": "Use it", off: "Leave it alone", systemd: "Use systemd (Linux)", cron: "Use cron (Linux)" },
};

/** With the value that it has, if that is another. */
export function choicesFor({ name, value }: Setting): [string, string][] | undefined {
  const own = CHOICES[name];
  return own && Object.entries({ ...own, ...(value && !(value in own) && { [value]: value }) });
}

const WORDS: Record<string, [string, string?]> = Object.assign({}, ...Object.values(GROUPS));

/** In the group's order. A setting that no group names goes with the browser's. */
export function settingsIn(group: Group, all: Setting[]): Setting[] {
  const own = Object.keys(GROUPS[group]).flatMap((name) => all.filter((one) => one.name === name));
  return group === "browser" ? [...own, ...all.filter(({ name }) => !(name in WORDS))] : own;
}

export const labelOf = ({ name }: Setting) => WORDS[name]?.[0] ?? sentence(name.replaceAll("_", " "));
export const aboutOf = ({ name, about }: Setting) => WORDS[name]?.[1] ?? plain(about);

export function overrideOf({ overridden_by: source }: Setting): string {
  return source ? `Tabreel was started with ${source}, which overrides what is set here.` : "";
}
