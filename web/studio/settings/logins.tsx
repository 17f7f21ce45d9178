// Stored passwords, and the profiles that stay logged in.

import { useState } from "preact/hooks";
import { Refused } from "../../failure";
import { Problem, Spinner } from "../parts/feedback";
import { FormDialog, submitted } from "../parts/forms";
import { call, type Output } from "../server";
import { noteChange, useLoad, useTask } from "../task";

type Secret = Output<"logins">["secrets"][number];

export function Logins() {
  const { value, error } = useLoad((following) => call("logins", {}, following), []);
  return (
    <>
      <Problem error={error} />
      <Secrets all={value?.secrets ?? []} />
      <Profiles all={value?.profiles ?? []} />
    </>
  );
}

function Secrets({ all }: { all: Secret[] }) {
  const [[asking, secret], ask] = useState<["store" | "forget" | null, Secret?]>([null]);
  const close = () => ask([null]);
  const store = async (field: (name: string) => string) => {
    const name = secret?.name ?? field("name").trim();
    if (!secret && all.some((one) => one.name.toLowerCase() === name.toLowerCase()))
      throw new Refused({
        kind: "exists",
        message: `a password is called ${name} already`,
        hint: "Choose another name, or change that one.",
      });
    const sites = field("sites")
      .split(/[\s,]+/)
      .filter(Boolean);
    await call("set_secret", { name, sites, value: field("value"), totp: field("totp") !== "" });
    noteChange();
  };
  return (
    <section class="card" aria-label="Passwords">
      <div class="row">
        <h2 class="grow">Passwords</h2>
        <button type="button" onClick={() => ask(["store"])}>
          Store a password
        </button>
      </div>
      <p class="note">
        A script whose input has the same name uses the password, and types it only on the sites given here.
        It is never shown.
      </p>
      {all.length === 0 && <p class="note">None is stored.</p>}
      {all.map((one) => (
        <div key={one.name} class="row">
          <div class="grow">
            <strong class="cut">{one.name}</strong>
            <span class="cut note">
              {one.origins.join(", ")} · in {one.kept_in === "file" ? "a private file" : "the keychain"}
            </span>
          </div>
          <button
            type="button"
            class="quiet"
            aria-label={`Change ${one.name}`}
            onClick={() => ask(["store", one])}
          >
            Change
          </button>
          <button
            type="button"
            class="quiet"
            aria-label={`Forget ${one.name}`}
            onClick={() => ask(["forget", one])}
          >
            Forget
          </button>
        </div>
      ))}
      {asking === "store" && (
        <FormDialog
          title={secret ? `Change ${secret.name}` : "Store a password"}
          action="Store it"
          onSubmit={store}
          onClose={close}
        >
          {!secret && (
            <label>
              Name of the input <input name="name" placeholder="password" required />
            </label>
          )}
          <label>
            Sites that it is for{" "}
            <input
              name="sites"
              placeholder="https://example.com"
              defaultValue={secret?.origins.join(", ")}
              required
            />
          </label>
          <label>
            Password <input name="value" type="password" autocomplete="off" required />
          </label>
          <label class="row">
            <input type="checkbox" name="totp" defaultChecked={secret?.totp} /> It is the set-up key of an
            authenticator app
          </label>
        </FormDialog>
      )}
      {asking === "forget" && secret && (
        <FormDialog
          title={`Forget ${secret.name}?`}
          action="Forget it"
          onSubmit={() => call("set_secret", { name: secret.name }).then(noteChange)}
          onClose={close}
        >
          <p>This cannot be undone. Scripts that use it will ask for it again.</p>
        </FormDialog>
      )}
    </section>
  );
}

function Profiles({ all }: { all: string[] }) {
  const login = useTask<string>("login");
  const logIn = (profile: string, url: string) =>
    login.start((following) =>
      call("log_in", { profile, url }, following)
        .then(() => profile)
        .finally(noteChange),
    );
  return (
    <section class="card" aria-label="Logins">
      <h2>Logins</h2>
      <p class="note">
        A profile is a browser of Tabreel's own that stays logged in, for scripts and watches. Give the name
        of one that you have, to log it in again.
      </p>
      <div class="row wrap">
        {all.map((name) => (
          <span key={name} class="badge">
            {name}
          </span>
        ))}
      </div>
      <form class="stack" onSubmit={submitted((field) => logIn(field("profile"), field("url")))}>
        <div class="pairs">
          <label>
            Profile <input name="profile" list="profiles" placeholder="work" required />
          </label>
          <label>
            Login page <input name="url" placeholder="https://example.com" required />
          </label>
        </div>
        <datalist id="profiles">
          {all.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        <div class="row wrap">
          {login.busy ? (
            <button
              key="done"
              type="button"
              onClick={() => {
                login.stop();
                noteChange();
              }}
            >
              I have logged in
            </button>
          ) : (
            <button key="open" type="submit">
              Open a window to log in
            </button>
          )}
          {login.busy && <Spinner>{login.phase}</Spinner>}
          {(login.stopped || login.value) && !login.busy && (
            <span role="status">The profile keeps what you did in the window.</span>
          )}
        </div>
      </form>
      <Problem error={login.error} />
    </section>
  );
}
