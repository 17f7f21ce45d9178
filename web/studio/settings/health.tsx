// What `doctor` finds.

import { advise, sentence } from "../../advice";
import { Hint, Problem, RemedyButton, Spinner } from "../parts/feedback";
import { Icon } from "../parts/icon";
import { call } from "../server";
import { useLoad } from "../task";

export function Health() {
  const checks = useLoad((following) => call("doctor", {}, following), []);
  return (
    <section class="card" aria-label="Health">
      <div class="row">
        <h2 class="grow">Health</h2>
        {checks.busy && <Spinner>Checking...</Spinner>}
        <button type="button" onClick={checks.reload}>
          Check again
        </button>
      </div>
      <Problem error={checks.error} />
      {checks.value?.map(({ name, status, detail, fix }) => {
        const { message, hint, remedy } = advise({
          kind: name.endsWith("model") ? "no_model" : "",
          message: detail,
          hint: fix ?? "",
        });
        return (
          <div key={name + detail} class={`check ${status}`}>
            <Icon name={status === "ok" ? "check" : "alert"} />
            <strong>
              {sentence(name)}
              <span class="unseen">: {status}</span>
            </strong>
            <div>
              <p>{fix ? message : detail}</p>
              {fix &&
                (remedy ? (
                  <RemedyButton remedy={remedy} />
                ) : (
                  <p class="note">
                    <Hint text={hint} />
                  </p>
                ))}
            </div>
          </div>
        );
      })}
    </section>
  );
}
