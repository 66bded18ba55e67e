// node pack.js VERSION FOLDER: writes the npm package lifeledger-VERSION.tgz into the folder.
// Its dependencies are bundled, so it installs without a network, and a page can import it without a bundler.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { argv } from "node:process";
import { fileURLToPath, URL } from "node:url";
import { build } from "esbuild";
import { licencesOf } from "../scripts/licences.js";

const [version, destination] = [argv[2], resolve(argv[3])];
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const folder = join(destination, "sdk");
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder);

const bundled = new Set();
for (const platform of ["node", "browser"]) {
  const { metafile } = await build({
    absWorkingDir: here(".."),
    entryPoints: ["sdk/src/index.ts"],
    outfile: join(folder, `${platform}.js`),
    bundle: true,
    platform,
    format: "esm",
    target: "es2022",
    metafile: true,
  });
  for (const input of Object.keys(metafile.inputs))
    bundled.add(/node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(input)?.[1]);
}
bundled.delete(undefined);

const run = (program, ...flags) =>
  execFileSync(program, flags, { cwd: folder, stdio: ["ignore", "inherit", "inherit"] });
run(here("../node_modules/.bin/tsc"), "-p", here("tsconfig.types.json"), "--outDir", "types");

// `imports` only tells the bundler which platform's source to take.
const manifest = { ...JSON.parse(readFileSync(here("package.json"), "utf8")), version, imports: undefined };
writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
writeFileSync(join(folder, "licences.txt"), licencesOf([...bundled].sort()));
copyFileSync(here("README.md"), join(folder, "README.md"));
copyFileSync(here("../../LICENSE"), join(folder, "LICENSE"));
run("npm", "pack", "--loglevel=error", "--no-update-notifier", "--pack-destination", destination);
