// Prints the licences of the libraries in the binary: node scripts/notices.mjs TARGET FOLDER
// FOLDER holds the web code's package-lock.json, and the packages that it bundles.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const [target, web] = process.argv.slice(2);
const cargo = (line) => execFileSync("cargo", line.split(" "), { encoding: "utf8", maxBuffer: 1 << 28 });

const tree = cargo(`tree --locked -p tabreel --target ${target} -e normal,no-proc-macro --prefix none`);
const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
const crates = JSON.parse(cargo(`metadata --locked --format-version 1 --filter-platform ${target}`))
  .packages.filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
  .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));

const modules = Object.entries(JSON.parse(readFileSync(join(web, "package-lock.json"), "utf8")).packages)
  .filter(([path]) => path && !path.endsWith("/esbuild") && existsSync(join(web, path)))
  .map(([path, entry]) => ({ ...entry, name: path.split("node_modules/").pop(), folder: join(web, path) }));

// Many libraries have the very same text, which is printed once.
const users = new Map();
for (const { name, version, license, authors, folder } of [...crates, ...modules]) {
  // Fonts and character maps that a library embeds have licences of their own.
  const texts = [folder, join(folder, "assets")]
    .filter(existsSync)
    .flatMap((place) => readdirSync(place, { withFileTypes: true }).map((file) => ({ file, place })))
    .filter(({ file }) => file.isFile() && /^(licen[cs]e|copying|copyright|notice|unlicense)/i.test(file.name))
    .map(({ file, place }) => readFileSync(join(place, file.name), "utf8").replaceAll("\r", "").trim());
  if (!license && texts.length === 0) throw new Error(`${name} ${version} names no licence`);
  const by = authors?.length ? ` By ${authors.join(", ")}.` : "";
  for (const text of texts.length ? texts : [`Published with no text but the licence's name.${by}`]) {
    users.set(text, [...(users.get(text) ?? []), `${name} ${version} (${license ?? "as below"})`]);
  }
}

const rule = "=".repeat(80);
console.log(`Tabreel holds these ${crates.length + modules.length} libraries, each under its own licence.`);
for (const [text, names] of users) console.log(`\n${rule}\n${names.join("\n")}\n${rule}\n\n${text}`);
