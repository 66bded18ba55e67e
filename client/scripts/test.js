// node test.js FILE BIN [PACKAGE]: runs one file of tests/web or tests/sdk against the programs in the folder BIN.
// A file of tests/sdk runs outside the checkout, in a new project that has installed the packed library.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import process, { argv } from "node:process";
import { fileURLToPath, pathToFileURL, URL } from "node:url";
import { build } from "esbuild";

const [file, bin, library] = argv.slice(2).map((path) => resolve(path));
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const project = mkdtempSync(join(tmpdir(), "lifeledger-project-"));
process.on("exit", () => rmSync(project, { recursive: true }));
if (basename(dirname(file)) === "sdk") {
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  const flags = ["--offline", "--no-audit", "--no-fund", "--silent", "--cache", join(project, "cache")];
  execFileSync("npm", ["install", ...flags, library], { cwd: project, stdio: "inherit" });
  process.env.XDG_DATA_HOME = join(project, "data");
}
mkdirSync(join(project, "node_modules"), { recursive: true });
symlinkSync(here("../node_modules/playwright-core"), join(project, "node_modules/playwright-core"));

// Node.js 18 cannot run TypeScript.
const outfile = join(project, "test.mjs");
await build({
  entryPoints: [file],
  outfile,
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node18",
  external: ["lifeledger", "playwright-core"],
  sourcemap: "inline",
  define: {
    BIN_FOLDER: JSON.stringify(bin),
    PROJECT_FOLDER: JSON.stringify(project),
    VECTORS_FOLDER: JSON.stringify(here("../../tests/vectors")),
  },
});

process.setSourceMapsEnabled(true);
await import(pathToFileURL(outfile).href);
