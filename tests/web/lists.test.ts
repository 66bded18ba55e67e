// An honest node's lists and past boards are proved whole, or else marked. They never raise an alarm.
import type { Page } from "playwright-core";
import type { Call } from "@sdk/ledger/types";
import { Bot } from "./support/bot";
import { badgeSays, press, scenario, sees, type BADGE } from "./support/browser";
import { FREE, loneCell } from "./support/lies";
import { evolves, spawnOf, TestNode } from "./support/node";
import { Proxy } from "./support/proxy";

scenario("what is too far apart to check is marked as unprovable", FREE, async ({ node, open }) => {
  const [player, other] = [new Bot(node), new Bot(node)];
  await player.play([...Array<Call[]>(300).fill(evolves(1, 0)), evolves(12)]);
  await other.play([...Array<Call[]>(300).fill(evolves(1, 0)), evolves(64), evolves(64)]);
  await player.play([evolves(64)]);

  const page = await open("/help");
  const unproved = (card: string) =>
    page
      .getByRole("region", { name: card })
      .getByText("This browser cannot check that nothing is left out")
      .waitFor();
  await page.goto("/tokens/13");
  await badgeSays(page, "Partly verified");
  await page.getByRole("img", { name: "Cannot be proved" }).waitFor();
  await page.goto(`/accounts/${player.account}`);
  await badgeSays(page, "Partly verified");
  await unproved("Activity");
  await unproved("Tokens");
  await page.goto(`/search#q=${"0".repeat(64)}`);
  await unproved("Found");
  await badgeSays(page, "Partly verified");
  await page.goto("/");
  await unproved("Moves");
  await page.goto("/fame");
  await sees(page, "the choice of rows come from the node without proof");
});

scenario("honest lists raise no alarm while they change, or on a replica that lags", FREE, async (stage) => {
  const { node } = stage;
  const [player, friend] = [new Bot(node), new Bot(node)];
  await player.play([evolves(5), ...Array<Call[]>(30).fill(evolves(1, 0))]);
  const upstream = await Proxy.to(node);
  const replica = new TestNode(["--follow", `http://127.0.0.1:${upstream.port}`]);
  try {
    await replica.start();
    const link = await Proxy.to(node);
    const pages = [
      await stage.open(`/accounts/${player.account}`, { via: link }),
      await stage.open("/tokens/6", { via: link }),
      await stage.open("/games", { via: link }),
      await stage.open("/ledger", { via: link }),
    ];
    const allSay = (words: keyof typeof BADGE) => Promise.all(pages.map((page) => badgeSays(page, words)));
    await allSay("Verified");
    while ((await replica.get<{ size: number }>("/v1/ledger")).size < 32) await pages[0]?.waitForTimeout(100);

    // The replica hears nothing more, while a token goes back and forth and the newest picture changes.
    upstream.node = replica;
    const pass = (to: Bot): Call[] => [{ call: "send_token", token: 3, to: to.account }];
    await player.play([loneCell(2)]);
    for (let i = 0; i < 40; i++) {
      await player.play([[...pass(friend), spawnOf(1, i + 1)]]);
      await pages[0]?.waitForTimeout(130);
      await friend.play([pass(player)]);
      await pages[0]?.waitForTimeout(130);
    }
    await player.play([evolves(1)]);
    const [ledgerPage] = pages.slice(-1) as [Page];
    await sees(ledgerPage, "signed a log of 114 entries");
    await allSay("Verified");

    link.node = replica;
    await press(ledgerPage, "Next");
    await sees(ledgerPage, "It may be lagging");
    await allSay("Log is shorter");
    upstream.node = node;
    await allSay("Verified");
  } finally {
    await replica.remove();
  }
});

scenario(
  "the list of entries passes over successions, at its top and between rows",
  FREE,
  async ({ node, open }) => {
    await node.strangerPlays(evolves(1), 2);
    await node.succeed("second");
    await node.succeed("third");
    const page = await open("/ledger");
    await sees(page, "Nothing is left out");
    await badgeSays(page, "Verified");
    await node.strangerPlays(evolves(1));
    await sees(page, "evolved Infinite to 4");
    await badgeSays(page, "Verified");
    for (const address of ["/", "/games/infinite/generations/3"]) {
      await page.goto(address);
      await badgeSays(page, "Verified");
    }
  },
);
