// Bundles the app, in memory.

import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath, URL } from "node:url";
import { Buffer } from "node:buffer";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));

/** Each file's name holds a hash of its content, so it can be cached for ever. */
async function bundle(entryPoints, define = {}) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints,
    define,
    bundle: true,
    minify: true,
    target: ["es2022", "chrome111", "firefox121", "safari16.4"],
    loader: { ".svg": "copy", ".woff2": "file" },
    entryNames: "[name]-[hash]",
    outdir: "assets",
    write: false,
  });
  return outputFiles.map(({ path, contents }) => ({ path: `/assets/${basename(path)}`, bytes: contents }));
}

function licences() {
  const { dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const notices = Object.keys(dependencies).map((name) => {
    const folder = join(root, "node_modules", name);
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name}\n\n${readFileSync(join(folder, file), "utf8")}`;
  });
  return { path: "/licences.txt", bytes: Buffer.from(notices.join("\n\n")) };
}

/** The page, with each `{main.js}` replaced by that file's path. */
function page(assets) {
  const pathOf = (stem, extension) =>
    assets.find(({ path }) => path.startsWith(`/assets/${stem}-`) && path.endsWith(extension)).path;
  const template = readFileSync(join(root, "src/index.html"), "utf8");
  return Buffer.from(template.replace(/\{(\w+)(\.\w+)\}/g, (_, stem, extension) => pathOf(stem, extension)));
}

/** Returns the page, and every other file with the path that it is served at. */
export async function bundleApp() {
  const [fateWorker] = await bundle(["src/lab/fate-worker.ts"]);
  const [searchWorker] = await bundle(["src/lab/search-worker.ts"]);
  const app = await bundle(["src/main.tsx", "src/icon.svg"], {
    FATE_WORKER_URL: JSON.stringify(fateWorker.path),
    SEARCH_WORKER_URL: JSON.stringify(searchWorker.path),
  });
  return { page: page(app), assets: [fateWorker, searchWorker, ...app, licences()] };
}
