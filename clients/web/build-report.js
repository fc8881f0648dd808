// Builds the script and the style of a ladder's report into the Python package that writes reports, or into
// the folder given as an argument.

import { build } from "esbuild";

await build({
  entryPoints: { report: "src/report/main.tsx" },
  outdir: process.argv[2] ?? "../bot/scopa/bot/report/built",
  bundle: true,
  minify: true,
  loader: { ".svg": "dataurl" },
  target: ["chrome123", "firefox120", "safari17.5"],
});
