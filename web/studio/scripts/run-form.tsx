// Asks for a run's inputs.

import { useRef } from "preact/hooks";
import { sentence } from "../parts/feedback";
import { isUntouched, Modal, submitted, TextField } from "../parts/forms";
import { control, type Script, type Span } from "./actions";

type Input = Script["inputs"][number];

/** What was last entered, secrets aside. */
const remembered = new Map<string, string>();
const keyOf = (input: Input) => JSON.stringify([location.hash, input]);
const initial = (input: Input) => remembered.get(keyOf(input)) ?? String(input.default ?? "");

export function RunForm({ inputs, span, onClose }: { inputs: Input[]; span: Span; onClose(): void }) {
  // A password field cannot hold line breaks, and a key or a certificate has them.
  const pasted = useRef(new Map<string, string>()).current;
  const run = (field: (name: string) => string) => {
    const exact = (input: Input) => {
      const isSecret = input.type === "secret";
      const [entered, original] = [field(input.name), isSecret ? pasted.get(input.name) : initial(input)];
      return original && isUntouched(entered, original, isSecret ? "" : "\n") ? original : entered;
    };
    for (const input of inputs) if (input.type !== "secret") remembered.set(keyOf(input), exact(input));
    // An empty secret is left out, so that a stored one is used.
    const given = inputs.filter(({ name, type }) => field(name) !== "" || type === "string");
    onClose();
    return control({
      do: "run",
      inputs: Object.fromEntries(given.map((input) => [input.name, exact(input)])),
      ...span,
    });
  };
  return (
    <Modal title="Run with these inputs" onClose={onClose}>
      <form class="stack" onSubmit={submitted(run)}>
        {inputs.map((input) => (
          <Field key={input.name} input={input} onLines={(text) => pasted.set(input.name, text)} />
        ))}
        <button type="submit" class="primary">
          Start the run
        </button>
      </form>
    </Modal>
  );
}

function Field({ input, onLines }: { input: Input; onLines(text: string): void }) {
  const { name, type, description, required, options = ["true", "false"] } = input;
  const value = initial(input);
  const title = description || sentence(name.replaceAll("_", " "));
  if (type === "select" || type === "boolean") {
    return (
      <label>
        {title}
        <select name={name}>
          {options.map((option) => (
            <option key={option} value={option} selected={option === value}>
              {option}
            </option>
          ))}
        </select>
      </label>
    );
  }
  if (type === "secret")
    return (
      <label>
        {title}{" "}
        <input
          name={name}
          type="password"
          autocomplete="off"
          placeholder="Not needed if tabreel secret has stored it"
          onPaste={(event) => {
            const text = event.clipboardData?.getData("text") ?? "";
            if (!/[\r\n]/.test(text.trim())) return;
            event.preventDefault();
            event.currentTarget.value = text;
            onLines(text);
          }}
        />
      </label>
    );
  if (type !== "number")
    return <TextField label={title} name={name} defaultValue={value} required={required} />;
  return (
    <label>
      {title} <input name={name} defaultValue={value} required={required} inputMode="decimal" />
    </label>
  );
}
