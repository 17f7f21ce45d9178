// The rows of a spreadsheet that have run.

import { advise, plain, sentence } from "../../advice";
import { spoken } from "../../words";
import { TableLinks } from "../parts/downloads";
import { Badge, Hint, Problem } from "../parts/feedback";
import { Tick } from "../parts/forms";
import { Cell, Pager, Scroller } from "../parts/table";
import type { Output } from "../server";

/** As `PAGE` in `crates/studio/src/operations/batches.rs`. */
const PAGE = 50;

export interface Listing {
  only_troubled: boolean;
  offset: number;
}

interface Props {
  script: string;
  batch: Output<"batch">;
  listing: Listing;
  onListing(listing: Listing): void;
}

export function Results({ script, batch: { rows, passed, failed, interrupted }, listing, onListing }: Props) {
  const troubled = failed + interrupted;
  if (passed + troubled === 0) return null;
  const names = (part: "inputs" | "outputs") => [...new Set(rows.flatMap((row) => Object.keys(row[part])))];
  const [inputs, outputs] = [names("inputs"), names("outputs")];
  const mendable = rows
    .map(({ error }) => ({ message: error ?? "", hint: "" }))
    .find((error) => advise(error).remedy);
  return (
    <section class="card" aria-label="Results">
      <div class="row wrap">
        <h2 class="grow">Results</h2>
        <TableLinks name="the results" wanted={(format) => ({ of: "batch_results", script, format })} />
      </div>
      <div class="row wrap">
        {(troubled > 0 || listing.only_troubled) && (
          <Tick
            checked={listing.only_troubled}
            onChange={(only_troubled) => onListing({ only_troubled, offset: 0 })}
          >
            Only the rows that did not pass
          </Tick>
        )}
        <span class="grow" />
        <Pager
          offset={listing.offset}
          size={PAGE}
          total={troubled + (listing.only_troubled ? 0 : passed)}
          onOffset={(offset) => onListing({ ...listing, offset })}
        />
      </div>
      <Problem error={mendable} />
      <Scroller label="The rows that have run">
        <table>
          <thead>
            <tr>
              {["Row", "Result", ...inputs, ...outputs].map((name, index) => (
                <th key={index}>{spoken(name)}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row.row}>
                <td>{row.row}</td>
                <td>
                  <Badge of={row.status} /> {row.error && <Hint text={sentence(plain(row.error))} />}
                </td>
                {inputs.map((name) => (
                  <td key={name}>
                    <Cell value={row.inputs[name]} />
                  </td>
                ))}
                {outputs.map((name) => (
                  <td key={name}>
                    <Cell value={row.outputs[name]} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </section>
  );
}
