// node embed.mjs FILE: writes the bundled app to FILE, as the C++ source that defines assets.hpp.

import { writeFileSync } from "node:fs";
import { extname } from "node:path";
import { argv } from "node:process";
import { gzipSync } from "node:zlib";
import { bundleApp } from "../../client/web/bundle.js";

const CONTENT_TYPES = {
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".woff2": "font/woff2",
};

function literal(bytes) {
  const escaped = Array.from(bytes, (byte) => `\\${byte.toString(8)}`).join("");
  return `{"${escaped}", ${bytes.length}}`;
}

function initialiser({ path, bytes }) {
  const gzipped = extname(path) === ".woff2" ? [] : gzipSync(bytes, { level: 9 });
  return `{"${path}", "${CONTENT_TYPES[extname(path)]}", ${literal(bytes)}, ${literal(gzipped)}},`;
}

const { page, assets } = await bundleApp();

writeFileSync(
  argv[2],
  `// Made by node/web/embed.mjs.
#include "node/web/assets.hpp"

std::string_view node::page_template() { return ${literal(page)}; }

std::span<const node::Asset> node::assets() {
  static constexpr Asset all[] = {
${assets.map(initialiser).join("\n")}
  };
  return all;
}
`,
);
