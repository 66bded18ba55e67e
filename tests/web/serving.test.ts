import assert from "node:assert/strict";
import { get } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { evolves, TestNode } from "./support/node";

function serving(name: string, run: (node: TestNode) => Promise<void>) {
  test(name, async () => {
    const node = new TestNode([]);
    await node.start();
    await run(node).finally(() => node.remove());
  });
}

const previewOf = (html: string) => /property="og:image" content="([^"]*)"/.exec(html)?.[1];

serving("every permalink is the app, under a strict policy; other paths stay problems", async ({ url }) => {
  const paths = [
    "/",
    "/games",
    "/games/0",
    "/games/infinite/generations/1",
    "/lab",
    "/lab/",
    "/games/0/",
    "/trust",
    "/search",
    "/tokens/2",
    "/ledger",
    "/entries/0",
    "/help",
    "/account",
    "/secure",
    "/sign-in",
    "/devices",
    "/approve",
    `/accounts/${"0".repeat(64)}/keys`,
    `/accounts/${"0".repeat(64)}`,
  ];
  for (const path of paths) {
    const { status, headers } = await fetch(url + path);
    assert.deepEqual(
      [status, headers.get("content-type"), headers.get("cache-control")],
      [200, "text/html; charset=utf-8", "no-cache"],
    );
    assert.match(
      headers.get("content-security-policy") ?? "",
      /^default-src 'none'; script-src 'self';(?!.*unsafe)/,
    );
  }
  assert.equal((await fetch(`${url}/games/7`)).status, 404);
  for (const path of ["/v1/nothing", "/assets/nothing.js"]) {
    assert.equal(((await (await fetch(url + path)).json()) as { code: string }).code, "not_found");
  }

  const browsing = { headers: { accept: "text/html,*/*" } };
  for (const [path, type] of [
    ["/labb", /^text\/html/],
    ["/v1/nothing", /json/],
  ] as const) {
    const { status, headers } = await fetch(url + path, browsing);
    assert.equal(status, 404);
    assert.match(headers.get("content-type") ?? "", type);
  }

  const script = /src="([^"]+)"/.exec(await (await fetch(url)).text())?.[1] ?? "";
  const { headers } = await fetch(url + script);
  assert.equal(headers.get("content-encoding"), "gzip");
  assert.match(headers.get("cache-control") ?? "", /immutable/);
});

serving("a game's or generation's link has a picture", async (node) => {
  await node.strangerPlays(evolves(3, 0));
  for (const [path, generation] of [
    ["/games/0", 3],
    ["/games/0/generations/2", 2],
  ] as const) {
    const preview = previewOf(await (await fetch(node.url + path)).text());
    assert.equal(preview, `${node.url}/v1/games/0/generations/${generation}.png`);
    assert.equal((await fetch(preview)).headers.get("content-type"), "image/png");
  }
});

serving("a move that gave life has a picture and a title, and any other entry has none", async (node) => {
  const cells = [2, 3].map((token) => ({ call: "give_life" as const, token, row: 0, col: token }));
  await node.strangerPlays([...evolves(2), ...cells, ...evolves(1)]);
  await node.strangerPlays(evolves(1));
  const html = await (await fetch(`${node.url}/lives/1`)).text();
  assert.equal(previewOf(html), `${node.url}/v1/games/infinite/generations/3.png`);
  assert.match(html, /og:title" content="Life given to 2 cells in generation 3"/);
  for (const entry of ["0", "2", "3", "x"]) {
    const reply = await fetch(`${node.url}/lives/${entry}`);
    assert.deepEqual([reply.status, previewOf(await reply.text())], [404, undefined]);
    assert.match(reply.headers.get("content-type") ?? "", /^text\/html/);
  }
});

serving("a Host header never becomes markup", async ({ url }) => {
  const html = await new Promise<string>((resolve, reject) => {
    get(url, { headers: { host: '"><script>alert(1)</script>' } }, (reply) => resolve(text(reply))).on(
      "error",
      reject,
    );
  });
  assert.equal(previewOf(html), "/v1/games/infinite/generations/1.png");
  assert.doesNotMatch(html, /alert/);
});

serving("a proxy's prefix goes before every address, if it is a plain path", async ({ url }) => {
  for (const [prefix, used] of [
    ["/life/", "/life"],
    ["/a/b", "/a/b"],
    ["/", ""],
    ["//evil.example", ""],
    ["life", ""],
    ['/"><b>', ""],
  ] as const) {
    const html = await (await fetch(url, { headers: { "x-forwarded-prefix": prefix } })).text();
    assert.equal(previewOf(html), `${url}${used}/v1/games/infinite/generations/1.png`);
    assert.equal(/src="(.*)\/assets\//.exec(html)?.[1], used);
  }
});
