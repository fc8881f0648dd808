// Builds the page into the Python package that serves it, or into the folder given as an argument.

import { readFile, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { build } from "esbuild";

const folder = process.argv[2] ?? "scopa/web/static";
if (!process.argv[2]) await rm(folder, { recursive: true, force: true });

const { metafile } = await build({
  entryPoints: ["src/main.tsx", "src/icon.svg"],
  entryNames: "[name]-[hash]",
  outdir: folder,
  bundle: true,
  minify: true,
  loader: { ".svg": "copy" },
  assetNames: "[name]-[hash]",
  format: "esm",
  target: ["chrome123", "firefox120", "safari17.5"],
  metafile: true,
});

// index.html names each file without its hash.
let page = await readFile("src/index.html", "utf8");
for (const name of Object.keys(metafile.outputs).map((path) => basename(path))) {
  page = page.replaceAll(`"${name.replace(/-\w+\./, ".")}"`, `"${name}"`);
}
await writeFile(join(folder, "index.html"), page);
