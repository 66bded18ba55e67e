// node scripts/test.js FILE BIN: runs one file of tests/web against the programs in the folder BIN.

import { basename, resolve } from "node:path";
import process, { argv } from "node:process";
import { fileURLToPath, pathToFileURL, URL } from "node:url";
import { build } from "esbuild";

const [file, bin] = argv.slice(2);
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

// Node.js 18 cannot run TypeScript. The bundle goes where it can find playwright-core.
const outfile = here(`../../node_modules/.cache/${basename(file)}.mjs`);
await build({
  entryPoints: [resolve(file)],
  outfile,
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node18",
  external: ["playwright-core"],
  sourcemap: "inline",
  define: {
    BIN_FOLDER: JSON.stringify(resolve(bin)),
    VECTORS_FOLDER: JSON.stringify(here("../../../tests/vectors")),
  },
});

process.setSourceMapsEnabled(true);
await import(pathToFileURL(outfile).href);
