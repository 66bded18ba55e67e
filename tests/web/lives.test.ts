// What became of a move's cells: the sentence, its page, the lies about it, and finding it in history.
import assert from "node:assert/strict";
import { test } from "node:test";
import { jsonRowsOf } from "@sdk/ledger/rows";
import type { Call, Life, Revival } from "@sdk/ledger/types";
import { Board, type Cell } from "@sdk/life/board";
import { findFate } from "@sdk/life/fate";
import { LIFE } from "@sdk/life/rule";
import { randomStart } from "@sdk/life/starts";
import { advance } from "@sdk/life/step";
import { findFutures } from "../../client/web/src/lives/futures";
import { Run } from "../../client/web/src/lives/run";
import { storyOf } from "../../client/web/src/lives/story";
import { Bot } from "./support/bot";
import { follow, press, scenario, search, sees, seesGeneration, visit } from "./support/browser";
import { catchAll, FRIEND, leftOutOf, LYING, soonVerified, type Edit } from "./support/lies";
import { importWallet } from "./support/devices";
import { evolves } from "./support/node";
import { inspect, PHONE } from "./support/screens";

/** Rows of a picture, with slashes between them. */
const cellsOf = (picture: string, left = 10, top = 10): Cell[] =>
  picture
    .split("/")
    .flatMap((row, y) => row.split("").flatMap((c, x) => (c === "o" ? [{ x: left + x, y: top + y }] : [])));

const [T_SHAPE, BLOCK, GLIDER] = ["ooo/.o.", "oo/oo", ".o./..o/ooo"];

test("a run gives every generation, and the cycle that findFate finds", () => {
  const starts = [new Board(32, 32).with(cellsOf(GLIDER)), new Board(8, 8)];
  while (starts.length < 12) starts.push(randomStart(starts.length % 2 ? 12 : 33, 12));
  for (const start of starts) {
    const [run, fate] = [new Run(7, start), findFate(start, LIFE, 1_000_000)];
    while (!run.cycle) run.extend();
    assert.ok(fate.settled);
    assert.deepEqual(run.cycle, { from: 7 + fate.lifespan, period: fate.period });
    for (const steps of [0, 31, 32, 33, fate.lifespan + 2 * fate.period + 1]) {
      const board = advance(start, LIFE, steps);
      assert.ok(run.boardAt(7 + steps).equals(board));
      assert.equal(run.populationAt(7 + steps), board.population());
    }
    assert.ok(run.boardAt(7 + fate.lifespan + 1e12 * fate.period).equals(run.boardAt(7 + fate.lifespan)));
  }
});

test("the sentence tells what has happened from what is forecast", async () => {
  /** Ann gives life in generation 100. It is now `later` generations on, and `next` has then given life. */
  async function story(board: Cell[], given: Cell[], later: number, next?: string, viewer?: string) {
    const revival = ({ x, y }: Cell, by = "ann", generation = 100): Revival => ({
      index: 0,
      token: 2,
      entry: 1,
      generation,
      row: y,
      col: x,
      by,
    });
    const life: Life = {
      entry: 1,
      time: 0,
      size: 9,
      rows_before: jsonRowsOf(new Board(32, 32).with(board)),
      revivals: given.map((cell) => revival(cell)) as Life["revivals"],
      next_revival: next ? revival({ x: 0, y: 0 }, next, 100 + later) : null,
      newest_generation: 100 + later,
    };
    return storyOf(life, await findFutures(life), viewer);
  }
  // The T settles after 9 generations. Three cells in a diagonal are gone after 2, and a row of six after 12.
  const [tee, block, far] = [cellsOf(T_SHAPE), cellsOf(BLOCK, 25, 25), cellsOf("o", 2, 2)];
  const [five, sixth] = [cellsOf("ooooo"), cellsOf("o", 15, 10)];
  const cases: [Parameters<typeof story>, string][] = [
    [[block, far, 1], "This cell died out after 1 generation, with no lasting effect on the board."],
    [[tee, far, 1], "This cell died out after 1 generation, with no lasting effect on the board."],
    [
      [[], cellsOf("o/.o/..o"), 0],
      "Nobody has evolved the board since, and the forecast is that these cells will die out after 2 generations, with no lasting effect on the board.",
    ],
    [[block, tee, 9], "These cells kept the board going for 9 more generations."],
    [
      [block, tee, 8],
      "So far these cells have kept the board going for 8 more generations, and if nobody else gives life that will grow to 9 generations.",
    ],
    [
      [block, tee, 4, "bob"],
      "These cells kept the board going for 4 more generations, until another player gave life in generation 104; left alone, that would have grown to 9 generations.",
    ],
    [
      [block, tee, 5000, "ann"],
      "These cells kept the board going for 9 more generations, and then the same player gave life again in generation 5,100.",
    ],
    [
      [block, tee, 0, "ann", "ann"],
      "You gave life again in the same generation; left alone, these cells would have kept the board going for 9 more generations.",
    ],
    [
      [five, sixth, 3],
      "It is 3 generations later, and the forecast is that this cell will keep the board going 6 generations longer than it would have gone, ending with an empty board.",
    ],
    [
      [five, sixth, 3, "bob", "bob"],
      "You gave life 3 generations later; left alone, this cell would have kept the board going for 6 more generations, ending with an empty board.",
    ],
    [[tee, cellsOf("o", 11, 9), 50], "This cell made the board settle 3 generations sooner."],
    [[[], block, 0], "These cells changed how the board ends up, but not how long it keeps going."],
    [[[], cellsOf(GLIDER), 3], "These cells put the board in an endless loop of 128 generations."],
    [
      [tee, cellsOf("o", 9, 10), 3],
      "This cell emptied the board after 3 generations, 6 sooner than it would have settled.",
    ],
    [
      [block, cellsOf("o", 24, 25), 4],
      "This cell kept the board going for 4 more generations, ending with an empty board.",
    ],
  ];
  for (const [given, sentence] of cases) assert.equal(await story(...given), sentence);
});

/** The T, far from where the acorn settles, for four tokens from this one on. */
const giveTee = (token: number): Call[] =>
  cellsOf(T_SHAPE, 10, 0).map(({ x, y }, i) => ({ call: "give_life", token: token + i, row: y, col: x }));

const loneCell = (token: number): Call[] => [{ call: "give_life", token, row: 25, col: 5 }];

scenario(
  "a player finds what became of their cells, on a phone",
  { requestsFail: true, skipsTime: true },
  async ({ node, open }) => {
    const [ann, bob] = [new Bot(node), new Bot(node)];
    await ann.play([...Array<Call[]>(20).fill(evolves(50)), giveTee(2)]);
    const page = await open("/", { device: PHONE });
    const own = page.getByRole("region", { name: "What became of your cells" });
    await sees(page, "in rows 0–1, columns 10–12");
    assert.equal(await own.count(), 0);
    await visit(page, "/account");
    await importWallet(page, ann.wallet);
    await sees(page, "Wallet imported");
    await visit(page, "/");
    await own.getByText("Nobody has evolved the board since").waitFor();
    await bob.play([evolves(4)]);
    await own.getByText("So far these cells have kept the board going for 4 more generations").waitFor();
    await soonVerified(page);
    await own.scrollIntoViewIfNeeded();
    assert.deepEqual(await inspect(page, "lives at home"), []);

    await follow(page, "4 cells in generation 1,001");
    await sees(page, "Before: 11 alive");
    await sees(page, "After: 15 alive");
    await sees(page, "Nobody yet");
    // One move can give life in two generations.
    await bob.play([[...evolves(1), ...loneCell(1002), ...evolves(1), ...loneCell(1003)]]);
    await sees(page, "for 5 more generations, until another player gave life in generation 1,006");
    await sees(page, "Really happened");
    await sees(page, "Nothing is left out");
    await soonVerified(page);
    assert.deepEqual(await inspect(page, "lives page"), []);
    await press(page, "Watch");
    await page
      .getByRole("img", { name: "Generation 1018, with 23 live cells: 12 only with these cells" })
      .waitFor();
    await sees(page, "If left alone");
    await follow(page, "in generation 1,006");
    await sees(page, "generation 1,006 to 1,007");
    await soonVerified(page);

    for (const [address, link] of [
      ["/ledger", "gave life to 4 cells"],
      ["/entries/21", "gave life to 4 cells"],
      ["/tokens/3", "What became of this cell"],
      ["/games/infinite/generations/1001", "4 cells"],
    ] as const) {
      await visit(page, address);
      await follow(page, link);
      await page.waitForURL("**/lives/21");
    }
    await visit(page, "/lives/20");
    await sees(page, "Entry 20 gave life to no cell.");
    await visit(page, "/lives/99");
    await sees(page, "There is no entry 99 yet.");

    await search(page, "generation 2,000");
    await sees(page, "There is no such generation yet.");
    await search(page, "Generation 1,000");
    await seesGeneration(page, 1000);
    const typed = page.getByRole("textbox", { name: "Go to generation" });
    for (const [text, answer] of [
      ["1,008", "There is no generation 1,008."],
      ["1.5", "A generation is a whole number"],
      ["1,001", "Generation 1,001"],
    ] as const) {
      await typed.fill(text);
      await typed.press("Enter");
      await sees(page, answer);
    }

    // At this scale, revivals in neighbouring generations share a mark.
    const marksAre = (n: number) =>
      page.waitForFunction(
        (n) => document.querySelector(".graph path")?.getAttribute("d")?.split("M").length === n + 1,
        n,
      );
    const slider = page.getByRole("slider", { name: "Generation" });
    await marksAre(2);
    await press(page, "Zoom the graph in");
    await sees(page, "generations 751–1,007");
    await slider.press("+");
    await sees(page, "generations 876–1,007");
    await marksAre(3);
    await slider.press("Home");
    await sees(page, "generations 751–1,001");
    await seesGeneration(page, 876);
    assert.deepEqual(await inspect(page, "lives history"), []);

    const box = await slider.boundingBox();
    assert.ok(box);
    const touch = await page.context().newCDPSession(page);
    for (const [type, apart] of [
      ["touchStart", 20],
      ["touchMove", 40],
      ["touchMove", 100],
      ["touchEnd", 0],
    ] as const) {
      const fingers = [-apart, apart].map((dx) => ({ x: box.x + box.width / 2 + dx, y: box.y + 20 }));
      await touch.send("Input.dispatchTouchEvent", { type, touchPoints: apart ? fingers : [] });
    }
    await page.waitForFunction(() => {
      const { min = "", max = "" } = document.querySelector<HTMLInputElement>("[type=range]") ?? {};
      return Number(max) - Number(min) < 130;
    });
  },
);

scenario("each lie about a move's cells is caught", LYING, async (stage) => {
  const ann = new Bot(stage.node);
  await ann.play([
    evolves(50),
    evolves(50),
    giveTee(2),
    evolves(3),
    loneCell(6),
    evolves(2),
    loneCell(7),
    evolves(1),
  ]);
  const {
    revivals: [later],
  } = await stage.node.get<Life>("/v1/lives/7");
  const change =
    (changed: (life: Life) => Partial<Life>): Edit =>
    (body) => {
      const life = JSON.parse(body) as Life;
      return JSON.stringify({ ...life, ...changed(life) });
    };
  const lie = (edit: Edit, alarm: RegExp, entry = 3) => ({
    address: `/lives/${entry}`,
    reads: /v1\/lives/,
    edit,
    alarm,
  });
  const blameFriend: Edit = (body) => body.replaceAll(`"by":"${ann.account}"`, `"by":"${FRIEND}"`);
  const [given, followed] = [/the life given in entry 3 falsely/, /what followed entry 3 falsely/];
  await catchAll(stage, [
    lie(blameFriend, given),
    lie(
      change(({ rows_before }) => ({ rows_before: [...rows_before.slice(0, -1), 1] as Life["rows_before"] })),
      given,
    ),
    lie(
      change(({ revivals }) => ({ revivals: [revivals[0]] })),
      given,
    ),
    lie(
      change(({ next_revival: next }) => ({ next_revival: next && { ...next, by: FRIEND } })),
      followed,
    ),
    // The cell of entry 5 left no trace.
    lie(
      change(() => ({ next_revival: later })),
      leftOutOf("the moves that gave life"),
    ),
    lie(
      change(() => ({ next_revival: null, newest_generation: 103, size: 5 })),
      /generation 103 of Infinite falsely/,
    ),
    {
      address: "/games/infinite/generations/101",
      reads: /from=/,
      edit: blameFriend,
      alarm: /who gave life in entry 3 falsely/,
    },
  ]);
});
