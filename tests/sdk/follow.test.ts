// follow() gives each entry once and in order, and catches a node that changes or drops one.
import assert from "node:assert/strict";
import { Violation, type Call, type Following, type World } from "lifeledger";
import type { EntryRecord, Proofs } from "@sdk/ledger/types";
import { Bot } from "../web/support/bot";
import { refusedAs, until, withNode } from "./support";

const evolve = (game: "infinite" | number): Call[] => [{ call: "evolve", game }];
const range = (from: number, to: number) => Array.from({ length: to - from + 1 }, (_, i) => from + i);

/** Collects the indexes in the background. */
function collect(world: World, following: Following) {
  const [indexes, stopping] = [[] as number[], new AbortController()];
  const done = (async () => {
    for await (const { index } of world.follow({ ...following, signal: stopping.signal }))
      indexes.push(index);
  })();
  const ended = done.finally(() => stopping.abort());
  return {
    indexes,
    reaches: (index: number) =>
      Promise.race([ended, until(() => stopping.signal.aborted || indexes.includes(index))]),
    stop: () => (stopping.abort(), ended),
  };
}

withNode("it catches up and streams, across cuts and a restart", [], async ({ node, link, join }) => {
  const busy = new Bot(node);
  await busy.play(range(1, 600).map((n) => evolve(n % 2 ? 0 : "infinite")));
  const [world, me] = [await join({ wallet: undefined }), await join({}, node.url)];
  const { account } = me.wallet;
  let reads = 0;
  link.lie = (_, body) => (++reads % 4 === 0 ? undefined : body);
  const all = collect(world, { after: 0 });
  const fresh = collect(world, {});
  const infinite = collect(world, { game: "infinite", after: 590 });
  const mine = collect(world, { account, after: 0 });
  const both = collect(world, { account, game: 0, after: 0 });
  await all.reaches(600);
  await until(() => link.requests.filter((request) => request.startsWith("GET /v1/events")).length >= 5);

  await me.evolve(0); // 601
  await fresh.reaches(601);
  link.cut();
  await busy.play([evolve("infinite"), [{ call: "send_credits", amount: 1, to: account }]]); // 602 and 603
  await node.kill();
  await node.start();
  await me.evolve("infinite"); // 604
  await me.evolve(0); // 605

  const expected: [typeof all, number[]][] = [
    [all, range(1, 605)],
    [fresh, range(601, 605)],
    [infinite, [592, 594, 596, 598, 600, 602, 604]],
    [mine, [601, 603, 604, 605]],
    [both, [601, 605]],
  ];
  for (const [follower, indexes] of expected) {
    await follower.reaches(indexes.at(-1) ?? 0);
    await follower.stop();
    assert.deepEqual(follower.indexes, indexes);
  }
  await until(async () => /^lifeledger_viewers 0$/m.test(await (await fetch(`${node.url}/metrics`)).text()));
});

withNode("a changed, missing or misplaced entry throws", [], async ({ node, link, join }) => {
  const player = new Bot(node);
  await player.play([evolve(0), evolve(0), evolve(0), evolve("infinite")]);
  const world = await join();
  const other = await node.get<EntryRecord>("/v1/entries/4");
  const editing =
    (change: (entries: EntryRecord[]) => EntryRecord[]) => async (path: string, body: string) => {
      if (!path.includes("read=")) return body;
      const reply = await node.get<Proofs>(`${path}&entries=4`);
      for (const { body: page } of Object.values(reply.replies ?? {}))
        page.entries = change(page.entries as EntryRecord[]);
      return JSON.stringify(reply);
    };
  const withoutSecond = editing((entries) => entries.filter(({ index }) => index !== 2));
  const lies: [Following, typeof link.lie, RegExp][] = [
    [{}, editing((entries) => entries.map((entry) => ({ ...entry, time: 1 }))), /entry 1 falsely/],
    [{}, editing((entries) => entries.flatMap((entry) => [entry, entry])), /answered with something else/],
    [{ game: 0 }, editing((entries) => [...entries, other]), /answered with something else/],
    [{}, withoutSecond, /left out an entry before entry 3/],
    [{ game: 0 }, withoutSecond, /left out an entry before entry 3/],
    [{ account: player.account }, withoutSecond, /left out an entry before entry 3/],
    [{ game: 0, after: 1 }, withoutSecond, /left out an entry before entry 3/],
    [{ account: player.account, after: 1 }, withoutSecond, /left out an entry before entry 3/],
    [{ game: 0 }, editing((entries) => entries.slice(1)), /left out an entry before entry 2/],
    [{ account: player.account }, editing((entries) => entries.slice(1)), /left out an entry before entry 2/],
  ];
  for (const [filter, lie, message] of lies) {
    link.lie = lie;
    const { reaches } = collect(world, { after: 0, ...filter });
    await assert.rejects(reaches(4), (error) => error instanceof Violation && message.test(error.message));
  }
  link.lie = (_, body) => body;
  for (const filter of [{ game: 0 }, { account: player.account }]) {
    const entries = world.follow({ ...filter, after: 2 });
    assert.equal((await entries.next()).value?.index, 3);
    await entries.return();
  }
  await refusedAs(world.follow({ game: 9 }).next(), "not_found");
});
