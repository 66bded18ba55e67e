// The package as its users meet it: its types, its files, a browser, and the manual's programs.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { execPath } from "node:process";
import { test } from "node:test";
import { promisify } from "node:util";
import { boardHash, fate, fromRle, fromRows, step, toRle, toRows, Wallet } from "lifeledger";
import { Bot } from "../web/support/bot";
import { scenario } from "../web/support/browser";
import { evolves } from "../web/support/node";
import { GLIDER, withNode } from "./support";

const inCheckout = (path: string) => join(VECTORS_FOLDER, "../..", path);
const inProject = (path: string) => join(PROJECT_FOLDER, path);
const run = async (...words: string[]) =>
  (await promisify(execFile)(execPath, words, { cwd: PROJECT_FOLDER })).stdout;
const firstProgramIn = (file: string) => /```js\n([^]*?)```/.exec(readFileSync(file, "utf8"))?.[1] ?? "";

test("its types compile by themselves, and catch mistakes", async () => {
  const program = `${firstProgramIn(inProject("node_modules/lifeledger/README.md"))}
    const credits: number = (await world.account()).credits;
    for await (const { transaction } of world.follow({ after: credits })) console.log(transaction.calls[0]?.call);
    // @ts-expect-error There is no such call.
    await world.send({ call: "fly" });
    // @ts-expect-error A Creator game may not exist.
    console.log((await world.game(1)).board);`;
  writeFileSync(inProject("typed.ts"), program);
  const flags = [
    "--strict",
    "--noEmit",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "--skipDefaultLibCheck",
  ];
  assert.equal(await run(inCheckout("client/node_modules/typescript/bin/tsc"), ...flags, "typed.ts"), "");
});

test("boards, steps, fates and RLE", () => {
  const { board } = fromRle(`\ufeff#N Glider\r\nx = 3, y = 3, rule = B3/S23\r\n${GLIDER}\r\n`);
  assert.deepEqual(toRows(board).slice(14, 19), [0, 0x8000, 0x4000, 0x1c000, 0]);
  assert.equal(boardHash(step(board, "Life", 128)), boardHash(board));
  assert.deepEqual(fate(board), {
    settled: true,
    lifespan: 0,
    period: 128,
    population: 5,
    peakPopulation: 5,
    ship: { dx: 1, dy: 1, period: 4 },
  });

  assert.deepEqual([...board.with([{ x: -1, y: 32 }]).cells()][0], { x: 31, y: 0 });
  assert.ok(board.alive(16 - 32, 15 + 32));
  assert.throws(() => board.with([{ row: 1, col: 1 } as never]), /A cell is \{ x, y \}/);
  assert.throws(() => step(board, 5 as never), /A rule is a text/);
  assert.ok(fromRle(Buffer.from(`\ufeff${GLIDER}`, "utf16le")).board.equals(board));

  const wide = fromRows([2n ** 63n, ...Array<number>(63).fill(1)]);
  const read = fromRle(toRle(wide, "HighLife"));
  assert.deepEqual([read.rule, toRows(read.board)], ["B36/S23", toRows(wide)]);
  assert.throws(() => fromRows([2 ** 63, ...Array<number>(63).fill(1)]), /strings or bigints/);
  assert.throws(() => fromRows([8, 0, 0]), /below 2\^3/);
  assert.throws(() => fromRle("x = 3, y = 3\nbo$2bo$"), /cut short/);
  assert.throws(() => fromRle(`${GLIDER}\n3o!`), /a second pattern follows, on line 2/);
  assert.throws(() => fromRle("40o!", { dim: 32 }), /does not fit/);
});

withNode("wallet files go both ways between the library and the terminal", [], async ({ node }) => {
  const [secret, passphrase] = [inProject("secret"), "korrekt häst"];
  writeFileSync(secret, `${passphrase}\n`, { mode: 0o600 });
  const granted = Wallet.generate().playingAs(Wallet.generate().account);
  const identity = { account: granted.account, key: granted.publicKey, status: 0 };
  for (const protection of [{}, { passphrase }]) {
    const flags = protection.passphrase ? ["--passphrase-file", secret] : [];
    const [ours, theirs] = [inProject(`ours-${flags.length}.pem`), inProject(`theirs-${flags.length}.pem`)];
    granted.save(ours, protection);
    assert.equal(statSync(ours).mode & 0o777, 0o600);
    const { account, key, status } = await node.cli("wallet", "--wallet", ours, ...flags);
    assert.deepEqual({ account, key, status }, identity);
    assert.throws(() => Wallet.generate().save(ours), /already exists/);

    const made = await node.cli("keygen", "--wallet", theirs, "--account", granted.account, ...flags);
    writeFileSync(theirs, `\ufeff${readFileSync(theirs, "utf8").replaceAll("\n", "\r\n")}`, "utf16le");
    const loaded = Wallet.load(theirs, protection);
    assert.deepEqual([loaded.account, loaded.publicKey], [granted.account, made.key]);
  }
  assert.throws(() => Wallet.load(inProject("theirs-2.pem")), /give its passphrase/);
  assert.throws(() => Wallet.load(inProject("theirs-2.pem"), { passphrase: "no" }), /passphrase is wrong/);
  assert.equal(Wallet.fromWords(granted.toWords()).toPem(), granted.toPem());
});

withNode("the manual's programs run", ["--dim", "16"], async ({ node }) => {
  const readme = firstProgramIn(inProject("node_modules/lifeledger/README.md"));
  writeFileSync(inProject("readme.mjs"), readme.replace("http://127.0.0.1:8620", node.url));
  assert.equal(await run("readme.mjs"), "1\n");
  writeFileSync(inProject("first.mjs"), firstProgramIn(inCheckout("docs/bots.md")));
  assert.equal(await run("first.mjs", node.url), "Generation 2 has 9 cells, and the next will have 10.\n");

  const [owner, key] = [new Bot(node), inProject("bot.pem")];
  const wallet = Wallet.generate().playingAs(owner.account);
  wallet.save(key);
  await owner.play([
    [{ call: "grant", key: wallet.publicKey, role: "play" }],
    ...Array.from({ length: 10 }, () => evolves(64)),
  ]);
  const infinite = async () => fromRows((await node.get<{ rows: number[] }>("/v1/games/infinite")).rows);
  assert.ok(fate(await infinite(), "B3/S23", 50).settled);
  for (const bot of ["keep-alive.mjs", "contest.mjs"])
    copyFileSync(inCheckout(`docs/examples/bots/${bot}`), inProject(bot));

  // With at most 50 random tries, a turn may find no place to plant.
  while (!(await run("keep-alive.mjs", node.url, key, "1")).includes("gave life"));
  assert.ok(!fate(await infinite(), "B3/S23", 50).settled);

  const lifespan = /lives for (\d+) generations[^]*\nspawned game 1\n$/.exec(
    await run("contest.mjs", node.url, key, "0.2"),
  )?.[1];
  const { rows, owner: finder } = await node.get<{ rows: number[]; owner: string }>("/v1/games/1");
  const found = fate(fromRows(rows));
  assert.deepEqual([finder, found.settled && found.lifespan], [owner.account, Number(lifespan)]);
  assert.equal((await node.cli("audit", node.url)).ok, true);
});

scenario("a page of another site plays, follows and pins", {}, async ({ node, open }) => {
  const library = readFileSync(inProject("node_modules/lifeledger/browser.js"));
  const site = createServer(({ url }, reply) => {
    const isScript = url === "/lifeledger.js";
    reply
      .writeHead(200, { "content-type": isScript ? "text/javascript" : "text/html" })
      .end(isScript ? library : "");
  });
  await once(site.listen(0, "127.0.0.1").unref(), "listening");
  const first = await open("/", { via: site.address() as AddressInfo });
  // The pages that `open` gives may ask only their own site.
  const page = await first.context().newPage();
  await page.goto("/");
  const url = `http://lifeledger.test:${node.port}`;
  const seen: unknown = await page.evaluate(`(async () => {
    const { connect, Wallet } = await import("/lifeledger.js");
    const world = await connect("${url}", { wallet: Wallet.generate() });
    const entries = world.follow({ account: world.wallet.account });
    const [{ value }] = await Promise.all([entries.next(), world.evolve(0)]);
    await entries.return();
    return [value.index, (await world.account()).credits, localStorage["lifeledger pin ${url}"] === world.key];
  })()`);
  assert.deepEqual(seen, [1, 1, true]);
});
