// Installs the pinned components if they are missing, and bundles each page into one HTML file: node build.mjs

import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

const [lock, installed] = [readFileSync("package-lock.json", "utf8"), "node_modules/.installed"];
if (!existsSync(installed) || readFileSync(installed, "utf8") !== lock) {
  execSync("npm ci --ignore-scripts --no-audit --no-fund --loglevel=error", { stdio: "inherit" });
  writeFileSync(installed, lock);
}

const { build } = await import("esbuild");
const [out, names] = ["node_modules/.bundled", readdirSync("pages").map((file) => file.replace(/\..*/, ""))];
const { outputFiles } = await build({
  entryPoints: names.map((name) => `pages/${name}.jsx`),
  outdir: out,
  write: false,
  bundle: true,
  minify: true,
  jsx: "automatic",
  loader: { ".ttf": "dataurl", ".svg": "dataurl", ".png": "dataurl" },
  define: { global: "window" },
  logLevel: "error",
});
const made = (name) => outputFiles.find(({ path }) => path.endsWith(`/${name}`))?.text ?? "";
mkdirSync(out, { recursive: true });
for (const name of names) {
  const script = Buffer.from(made(`${name}.js`)).toString("base64");
  const page = `<!doctype html><meta charset="utf-8"><title>Stores</title><style>${made(`${name}.css`)}</style>
<nav><a href="/article">Home</a> <a href="/tides">Tides</a></nav>
<main><h1>Stores</h1><div id="box" style="width:760px;height:420px"></div></main>
<script src="data:text/javascript;charset=utf-8;base64,${script}"></script>`;
  writeFileSync(`${out}/${name}.html`, page);
}
