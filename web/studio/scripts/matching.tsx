// For each input: the column that it comes from, or one value for all rows.

import { asText, counted } from "../../words";
import { bound } from "../parts/forms";
import type { Output } from "../server";
import type { Field } from "./actions";
import { Control, labelOf, type Values } from "./values";

type Setup = NonNullable<Output<"batch">["setup"]>;

interface Props {
  fields: Field[];
  setup: Setup;
  matches: Record<string, string>;
  values: Values;
  /** Rows have run, so only a password can still be given. */
  isFixed: boolean;
  onMatch(input: string, heading: string): void;
}

export function Matching({ fields, setup, matches, values, isFixed, onMatch }: Props) {
  return fields.map((field) => {
    const heading = setup.headings.find(({ name }) => name === matches[field.name]);
    const isAsked = !heading && (!isFixed || field.control === "secret" || setup.erased.includes(field.name));
    return (
      <div key={field.name} class="pairs stack match">
        <label>
          {labelOf(field)}
          <select disabled={isFixed} {...bound(heading?.name ?? "", (name) => onMatch(field.name, name))}>
            <option value="">The same for every row</option>
            {setup.headings.map(({ name }) => (
              <option key={name} value={name}>
                Column “{name}”
              </option>
            ))}
          </select>
        </label>
        <div class="stack tight">
          {isAsked && (
            <Control
              field={field}
              label={`${labelOf(field)}, for every row`}
              value={values.of(field)}
              onValue={(value) => values.set(field, value)}
            />
          )}
          {!heading && !isAsked && (
            <p class="cut note">{asText(setup.inputs[field.name] ?? field.default)}</p>
          )}
          {heading && field.control !== "secret" && <p class="cut note">{heading.samples.join(" · ")}</p>}
          {heading && heading.empty > 0 && (
            <p class="notice warning">
              It is empty in {counted(heading.empty, "row")}. {ifEmpty(field)}
            </p>
          )}
        </div>
      </div>
    );
  });
}

function ifEmpty({ default: usual, is_remembered, may_be_empty }: Field): string {
  if (asText(usual) !== "" && !is_remembered) return `There, “${asText(usual)}” is used.`;
  return may_be_empty ? "" : "Such a row fails without being run.";
}
