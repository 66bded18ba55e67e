import assert from "node:assert/strict";
import type { Balance, Game, Generation } from "@sdk/ledger/types";
import {
  accountOf,
  button,
  clickCell,
  follow,
  holds,
  press,
  scenario,
  sees,
  seesGeneration,
} from "./support/browser";
import { evolves } from "./support/node";
import { gate, Proxy } from "./support/proxy";

scenario(
  "a newcomer's first press works over plain HTTP, and another player sees it",
  {},
  async ({ node, open }) => {
    const [first, second] = [await open("/"), await open("/")];
    assert.equal(await first.evaluate("isSecureContext"), false);
    await sees(second, "No moves yet");

    await press(first, "Evolve");
    await seesGeneration(first, 2);
    await holds(first, "1 token");
    await sees(first, "you evolved Infinite to 2");
    await sees(first, "Your wallet exists only in this browser");
    const account = await accountOf(first);
    assert.equal((await node.get<Balance>(`/v1/accounts/${account}`)).tokens, 1);

    await sees(second, `${account.slice(0, 6)} evolved Infinite to 2`);
    await press(second, "Evolve");
    await seesGeneration(first, 3);

    await follow(first, "Ledger");
    await sees(first, "1 move of this visit proven");
    await sees(first, "2 steps that you watched");
    await sees(first, "signed a log of 3 entries");
  },
);

scenario(
  "chosen cells outlast another's move, and come alive in one transaction",
  {},
  async ({ node, open }) => {
    const page = await open("/");
    await press(page, "Evolve");
    await holds(page, "1 token");
    await clickCell(page, 9, 9);
    await page.getByRole("application").press("ArrowRight");
    await page.keyboard.press("Enter");
    await sees(page, "Row 9, column 10: chosen");
    await sees(page, "You need 1 more token");
    await sees(page, "Settles after 69 generations");
    await press(page, "Evolve");
    await holds(page, "2 tokens");

    await page.route(
      "**/v1/transactions/batch",
      async (route) => {
        await sees(page, "asked to give life to 2 cells");
        await node.strangerPlays(evolves(1));
        await route.continue();
      },
      { times: 1 },
    );
    await press(page, "Give life to 2 cells");
    await sees(page, "The board moved on first, so nothing was spent");
    await seesGeneration(page, 4);
    await press(page, "Give life to 2 cells");
    await sees(page, "you gave life to 2 cells");
    await holds(page, "0 tokens");

    const { revived } = await node.get<Generation>("/v1/games/infinite/generations/4");
    assert.deepEqual(
      revived.map(({ row, col, entry }) => [row, col, entry]),
      [
        [9, 9, 4],
        [9, 10, 4],
      ],
    );
    await sees(page, "2 given life");
    await clickCell(page, 9, 9);
    await sees(page, "You gave life to this cell.");
    await page.locator(".wallet-link").click();
    await sees(page, "Used in generation 4, at row 9, column 10");
  },
);

scenario("history has permalinks, steps, scrubs and plays", {}, async ({ node, open }) => {
  for (let i = 0; i < 3; i++) await node.strangerPlays(evolves(64));
  const page = await open("/games/infinite/generations/64");
  await seesGeneration(page, 64);
  await sees(page, "The past is fixed");
  await press(page, "Back");
  await seesGeneration(page, 63);
  await page.waitForURL("**/generations/63");
  await press(page, "First generation");
  await seesGeneration(page, 1);
  await page.getByRole("slider", { name: "Generation" }).fill("185");
  await seesGeneration(page, 185);
  await press(page, "Replay");
  await seesGeneration(page, 193);
  await sees(page, "Settled since generation 71");
  assert.equal(await page.getByRole("alert").count(), 0);
});

scenario(
  "history keeps each board under its own number, and recovers",
  { requestsFail: true },
  async ({ node, open }) => {
    await node.strangerPlays(evolves(64), 4);
    const link = await Proxy.to(node);
    const page = await open("/games/infinite/generations/200", { via: link });
    const slider = page.getByRole("slider", { name: "Generation" });
    const showsItsOwn = async (n: number) => {
      await seesGeneration(page, n);
      const { population } = await node.get<Game>(`/v1/games/infinite/generations/${n}`);
      await page.getByRole("img", { name: `generation ${n}, with ${population} live` }).waitFor();
    };
    await showsItsOwn(200);

    const [[asked, ask], [answered, answer]] = [gate(), gate()];
    link.lie = async (path, body) => {
      if (path.includes("from=63")) {
        ask();
        await answered;
      }
      return path.includes("from=127") ? undefined : body;
    };
    await slider.fill("70");
    await asked;
    await showsItsOwn(200);
    await slider.fill("10");
    await showsItsOwn(10);
    answer();
    await slider.fill("130");
    await sees(page, "Generation 130 has not loaded");
    await showsItsOwn(10);
    link.lie = (_, body) => body;
    await showsItsOwn(130);
    assert.equal(await page.getByRole("alert").count(), 0);
  },
);

scenario("two tabs of one wallet lose no move", {}, async ({ node, open }) => {
  const first = await open("/");
  await press(first, "Evolve");
  const second = await open("/", { context: first.context() });
  await holds(second, "1 token");
  const pressTenTimes = (element: HTMLElement) => Array.from({ length: 10 }, () => element.click());
  await Promise.all([first, second].map((tab) => button(tab, "Evolve").evaluate(pressTenTimes)));
  await Promise.all([holds(first, "21 tokens"), holds(second, "21 tokens")]);
  assert.equal((await node.get<Game>("/v1/games/infinite")).generation, 22);
});
