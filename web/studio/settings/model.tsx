// Choosing a provider and a model, and testing it.

import { useState } from "preact/hooks";
import { advise, plain } from "../../advice";
import { overrideOf, type Setting, settingsIn } from "../../settings";
import { Problem, Spinner } from "../parts/feedback";
import { bound, OpenChoice, submitted } from "../parts/forms";
import { Icon } from "../parts/icon";
import { call } from "../server";
import { noteChange, useLoad, useTask } from "../task";
import { Field } from "./fields";

const PROVIDERS: Record<string, [title: string, about: string, ifUnreachable: string]> = {
  ollama: [
    "Ollama",
    "It runs on your own machine, and is free.",
    "Start Ollama, and check that it has this model.",
  ],
  anthropic: [
    "Anthropic",
    "What you ask about is sent to Anthropic.",
    "Check the key, the address and the model's name.",
  ],
  openai: [
    "OpenAI or compatible",
    "What you ask about is sent to that server.",
    "Check the key, the address and the model's name.",
  ],
};

export function Model({ all }: { all: Setting[] }) {
  const setting = all.find(({ name }) => name === "model");
  const [storedProvider = "ollama", ...rest] = (setting?.value ?? "ollama").split("/");
  const [[provider, model], choose] = useState<[string, string]>([storedProvider, rest.join("/")]);
  const own = settingsIn("provider", all).filter(({ name }) => name.startsWith(provider));
  // Another machine is asked nothing until the person has given a key or an address for it.
  const canList = provider === "ollama" || own.some(({ value }) => value);
  const models = useLoad(
    async (following) => (canList ? call("list_models", { provider }, following) : []),
    [provider, canList],
  );
  const [testing, override] = [useTask<string>(), setting ? overrideOf(setting) : ""];
  const test = () =>
    testing.start(async (following) => {
      await call("settings", { name: "model", value: model.trim() ? `${provider}/${model.trim()}` : "" });
      noteChange();
      return call("test_model", {}, following);
    });
  const pick = (provider: string, model: string) => {
    choose([provider, model]);
    testing.clear();
  };
  const required = provider !== "ollama";
  const { error } = testing;
  return (
    <section class="card" aria-label="Model">
      <h2>Model</h2>
      <p class="note">
        A model answers questions and helps with scripts. Reading, keeping and running need none.
      </p>
      <fieldset class="tiles">
        <legend class="unseen">Provider</legend>
        {Object.entries(PROVIDERS).map(([name, [title, about]]) => (
          <label key={name} class="tile option">
            <span class="row">
              <input
                type="radio"
                name="provider"
                checked={name === provider}
                onChange={() => pick(name, name === storedProvider ? rest.join("/") : "")}
              />
              <strong>{title}</strong>
            </span>
            <span class="note">{about}</span>
          </label>
        ))}
      </fieldset>
      {own.map((one) => (
        <Field key={one.name} setting={one} />
      ))}
      <hr />
      <form class="stack" onSubmit={submitted(test)}>
        {models.value?.length ? (
          <OpenChoice
            key={provider}
            label="Which model"
            options={models.value}
            value={model}
            required={required}
            onValue={(model) => pick(provider, model)}
          />
        ) : (
          <label>
            Which model
            <input
              placeholder="Its name"
              required={required}
              {...bound(model, (model) => pick(provider, model))}
            />
          </label>
        )}
        {models.error && !error && (
          <p class="note">Its models cannot be listed. {advise(models.error).message}</p>
        )}
        {override && <p class="notice warning">{override}</p>}
        <div class="row wrap">
          <button type="submit" class="primary">
            Use it, and test it
          </button>
          {testing.busy && <Spinner>Waiting for an answer...</Spinner>}
          {!testing.busy && testing.value && (
            <span class="row standing passed" role="status">
              <Icon name="check" /> {testing.value} answered.
            </span>
          )}
        </div>
        <Problem
          error={error && { message: plain(error.message), hint: PROVIDERS[provider]?.[2] ?? error.hint }}
        />
      </form>
    </section>
  );
}
