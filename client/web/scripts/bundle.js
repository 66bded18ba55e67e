// node scripts/bundle.js FILE: bundles the app into FILE, the C++ source that defines node/web/assets.hpp.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { argv } from "node:process";
import { fileURLToPath, URL } from "node:url";
import { gzipSync } from "node:zlib";
import { Buffer } from "node:buffer";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));

const CONTENT_TYPES = {
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".woff2": "font/woff2",
};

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

function literal(bytes) {
  const escaped = Array.from(bytes, (byte) => `\\${byte.toString(8)}`).join("");
  return `{"${escaped}", ${bytes.length}}`;
}

function initialiser({ path, bytes }) {
  const gzipped = extname(path) === ".woff2" ? [] : gzipSync(bytes, { level: 9 });
  return `{"${path}", "${CONTENT_TYPES[extname(path)]}", ${literal(bytes)}, ${literal(gzipped)}},`;
}

const [worker] = await bundle(["src/lab/fate-worker.ts"]);
const app = await bundle(["src/main.tsx", "src/icon.svg"], { FATE_WORKER_URL: JSON.stringify(worker.path) });

writeFileSync(
  argv[2],
  `// Made by client/web/scripts/bundle.js.
#include "node/web/assets.hpp"

std::string_view node::page_template() { return ${literal(page(app))}; }

std::span<const node::Asset> node::assets() {
  static constexpr Asset all[] = {
${[worker, ...app, licences()].map(initialiser).join("\n")}
  };
  return all;
}
`,
);
