// The controls that ask for a run's inputs.

import { useState } from "preact/hooks";
import { asText, spoken } from "../../words";
import { Problem } from "../parts/feedback";
import { bound, FileButton, OpenChoice, TextField, Tick } from "../parts/forms";
import { keepFiles } from "../server";
import { kept, useKept } from "../store";
import { useTask } from "../task";
import { type Field, keyOf } from "./actions";

export interface Values {
  of(field: Field): string;
  set(field: Field, value: string): void;
  /** What to send. An empty secret is left out, so that a stored one is used. */
  given(fields: Field[]): Record<string, string>;
}

export const labelOf = ({ description, name }: Field) => description || spoken(name);

export const forgetValues = (script: string) => kept(keyOf(script, "values"), {}).set({});

/** They begin as they were last entered, secrets aside, until the input's usual value changes. */
export function useValues(script: string): Values {
  const [entered, setEntered] = useKept<Record<string, string>>(keyOf(script, "values"), {});
  const [secrets, setSecrets] = useState<Record<string, string>>({});
  const key = (field: Field) => JSON.stringify([field.name, field.control, field.default]);
  const usual = ({ default: value, control }: Field) =>
    typeof value === "object" && value
      ? JSON.stringify(value)
      : asText(value ?? (control === "switch" ? false : ""));
  const of = (field: Field) => (field.control === "secret" ? secrets : entered)[key(field)] ?? usual(field);
  const isGiven = (field: Field) =>
    (of(field) !== "" || field.type === "string") &&
    (typeof field.default !== "object" || of(field) !== usual(field));
  return {
    of,
    set: (field, value) =>
      field.control === "secret"
        ? setSecrets({ ...secrets, [key(field)]: value })
        : setEntered({ ...entered, [key(field)]: value }),
    given(fields) {
      // An input that has become a password was kept while it was a text.
      const isSecret = (key: string) =>
        fields.some(
          ({ name, control }) => control === "secret" && key.startsWith(`[${JSON.stringify(name)},`),
        );
      setEntered(Object.fromEntries(Object.entries(entered).filter(([key]) => !isSecret(key))));
      return Object.fromEntries(fields.filter(isGiven).map((field) => [field.name, of(field)]));
    },
  };
}

/** They begin empty, and only what is entered is given. */
export function useBlankValues(): Values {
  const [entered, setEntered] = useState<Record<string, string>>({});
  return {
    of: ({ name }) => entered[name] ?? "",
    set: ({ name }, value) => setEntered({ ...entered, [name]: value }),
    given: () => Object.fromEntries(Object.entries(entered).filter(([, value]) => value !== "")),
  };
}

export function ValueField({ field, values }: { field: Field; values: Values }) {
  return (
    <Control
      field={field}
      label={labelOf(field)}
      value={values.of(field)}
      onValue={(value) => values.set(field, value)}
    />
  );
}

interface Props {
  field: Field;
  label: string;
  value: string;
  onValue(value: string): void;
}

export function Control(props: Props) {
  const { field, label, value, onValue } = props;
  const { name, control, options = [], stored_for } = field;
  const required = field.required || (!field.may_be_empty && control !== "text" && control !== "lines");
  switch (control) {
    case "switch":
      return (
        <Tick checked={/^(true|yes|on|1)$/i.test(value)} onChange={(on) => onValue(String(on))}>
          {label}
        </Tick>
      );
    case "open_choice":
      return (
        <OpenChoice label={label} options={options} value={value} required={required} onValue={onValue} />
      );
    case "file":
      return <FileField {...props} required={required} />;
    case "choice":
      return (
        <label>
          {label}
          <select name={name} required={required} {...bound(value, onValue)}>
            <option value="">Choose...</option>
            {options.map((option) => (
              <option key={option} value={option}>
                {option}
              </option>
            ))}
          </select>
        </label>
      );
    case "secret":
      return (
        <label>
          {label}
          <input
            name={name}
            type="password"
            autocomplete="off"
            required={required && stored_for.length === 0}
            placeholder={stored_for.length > 0 ? `Stored for ${stored_for.join(", ")}` : ""}
            {...bound(value, onValue)}
            onPaste={(event) => {
              // A password field cannot hold line breaks, and a key or a certificate has them.
              const text = event.clipboardData?.getData("text") ?? "";
              if (!/[\r\n]/.test(text.trim())) return;
              event.preventDefault();
              onValue(text);
            }}
          />
        </label>
      );
    case "date":
      return (
        <label>
          {label} <input name={name} type="date" required={required} {...bound(value, onValue)} />
        </label>
      );
    case "number":
      return (
        <label>
          {label}
          <input
            name={name}
            inputMode="decimal"
            pattern="[+\-]?[0-9]*\.?[0-9]+"
            title="A number, such as 12 or 1.50"
            required={required}
            {...bound(value, onValue)}
          />
        </label>
      );
    default:
      return (
        // biome-ignore lint/a11y/noLabelWithoutControl: `TextField` is one.
        <label>
          {label}{" "}
          <TextField
            name={name}
            rows={control === "lines" ? 3 : 1}
            required={required}
            value={value}
            onValue={onValue}
          />
        </label>
      );
  }
}

function FileField({ label, value, onValue, required }: Props & { required: boolean }) {
  const sending = useTask<void>();
  const send = (files: File[]) => sending.start(async () => onValue((await keepFiles(files))[0] ?? ""));
  return (
    <fieldset>
      <legend>{label}</legend>
      <div class="row">
        <FileButton
          aria-label={`Choose a file for ${label}`}
          required={sending.busy || (required && !value)}
          onFiles={send}
        >
          Choose a file
        </FileButton>
        <span class="cut grow" role="status">
          {sending.busy ? "Copying..." : value.split(/[/\\]/).at(-1) || "None chosen"}
        </span>
      </div>
      <Problem error={sending.error} />
    </fieldset>
  );
}
