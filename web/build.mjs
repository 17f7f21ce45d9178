// Bundles the web code: node build.mjs FOLDER VERSION

import { createHash } from "node:crypto";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const [out, version] = process.argv.slice(2);
const entryPoints = {
  page: "page/main.ts",
  probe: "page/probe.ts",
  worker: "extension/worker/main.ts",
  popup: "extension/pages/popup.ts",
  options: "extension/pages/options.ts",
};

const extension = `${out}/extension`;
rmSync(out, { recursive: true, force: true });
cpSync("extension/static", extension, { recursive: true });
const options = { bundle: true, minify: true, target: "chrome126", logLevel: "warning" };
await build({
  entryPoints: { ...entryPoints, style: "extension/static/style.css" },
  outdir: extension,
  alias: Object.fromEntries(
    ["entities", "uc.micro", "linkify-it"].map((name) => [name, "./extension/pages/markdown-tables.ts"]),
  ),
  ...options,
});
for (const page of ["popup", "options"].map((name) => `${extension}/${name}.html`))
  writeFileSync(page, readFileSync(page, "utf8").replace(/^ +|<!--.*-->/gm, ""));

// The binary and the extension share the page code, so they have to come from the same build.
const hash = createHash("sha256");
for (const name of Object.keys(entryPoints)) hash.update(readFileSync(`${extension}/${name}.js`));
const versionName = `${version}+${hash.digest("hex").slice(0, 8)}`;
const manifest = {
  ...JSON.parse(readFileSync("extension/manifest.json", "utf8")),
  version,
  version_name: versionName,
};
writeFileSync(`${extension}/manifest.json`, JSON.stringify(manifest, null, 2));
// Firefox has no debugger for extensions and no service workers, and can hold a request instead.
const { key, minimum_chrome_version, ...shared } = manifest;
const { permissions, ...own } = JSON.parse(readFileSync("extension/manifest.firefox.json", "utf8"));
const firefox = { ...shared, ...own };
firefox.permissions = [...shared.permissions.filter((name) => name !== "debugger"), ...permissions];
writeFileSync(`${out}/manifest.firefox.json`, JSON.stringify(firefox, null, 2));
writeFileSync(`${out}/build`, versionName);

await build({ entryPoints: ["page/listeners.ts"], outdir: out, globalName: "listeners", ...options });

cpSync("studio/index.html", `${out}/studio/index.html`);
cpSync("extension/icon.svg", `${out}/studio/icon.svg`);
await build({
  entryPoints: { studio: "studio/main.tsx", style: "studio/style/index.css" },
  outdir: `${out}/studio`,
  ...options,
});

const practice = await build({ entryPoints: ["practice/site.ts"], write: false, ...options });
cpSync("practice", `${out}/practice`, { recursive: true });
const page = readFileSync("practice/index.html", "utf8").replace(
  "<!-- site.ts -->",
  () => `<script>${practice.outputFiles[0].text}</script>`,
);
writeFileSync(`${out}/practice/index.html`, page);
