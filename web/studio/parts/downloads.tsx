// Links to files. A plain link could not carry the Studio's key, so the file is fetched first.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { saveAs } from "../../download";
import type { Following } from "../../failure";
import { call, type Request } from "../server";
import { Icon } from "./icon";
import { attempt, toast } from "./toasts";

export type Wanted = Request<"prepare_download">;
export type Format = "csv" | "xlsx";

export async function download(wanted: Wanted, following?: Following): Promise<void> {
  const prepared = await call("prepare_download", wanted, following);
  await saveAs(prepared, (piece) => call("download_piece", piece));
  toast([`Downloaded ${prepared.name}.`, ...prepared.notes.slice(0, 3)].join(" "));
}

export function DownloadLink({
  wanted,
  label,
  children,
}: {
  wanted: Wanted;
  label?: string;
  children: ComponentChildren;
}) {
  const [isBusy, setBusy] = useState(false);
  const start = async (event: Event) => {
    event.preventDefault();
    if (isBusy) return;
    setBusy(true);
    await attempt(download(wanted));
    setBusy(false);
  };
  return (
    <a class="download" href={location.hash || "#tabs"} aria-label={label} onClick={start}>
      {isBusy ? <span class="spinner" /> : <Icon name="download" />}
      {children}
    </a>
  );
}

export function TableLinks({ name, wanted }: { name: string; wanted(format: Format): Wanted }) {
  return (
    <>
      <DownloadLink wanted={wanted("xlsx")} label={`Excel file of ${name}`}>
        Excel
      </DownloadLink>
      <DownloadLink wanted={wanted("csv")} label={`CSV file of ${name}`}>
        CSV
      </DownloadLink>
    </>
  );
}
