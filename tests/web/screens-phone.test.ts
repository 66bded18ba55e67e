import assert from "node:assert/strict";
import { button, pointAt, press, scenario, sees } from "./support/browser";
import { everyScreen, isInView, PHONE } from "./support/screens";

everyScreen("phone", PHONE);

scenario(
  "in the lab one finger draws, two zoom, and Random fill is by the board and its lifespan",
  {},
  async ({ open }) => {
    const page = await open("/lab", { device: PHONE });
    const browser = await page.context().newCDPSession(page);
    async function touch(...moments: [row: number, col: number][][]) {
      for (const [i, cells] of moments.entries()) {
        const points = await Promise.all(cells.map((cell) => pointAt(page, ...cell)));
        const type = cells.length > (moments[i - 1]?.length ?? 0) ? "touchStart" : "touchMove";
        await browser.send("Input.dispatchTouchEvent", {
          type,
          touchPoints: points.map(([x, y], id) => ({ x, y, id })),
        });
      }
      await browser.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    }
    await touch([[2, 2]], [[2, 9]]);
    await sees(page, "Generation 0 · 13 alive");
    await touch(
      [[25, 12]],
      [[25, 10]],
      [
        [25, 10],
        [25, 20],
      ],
      [
        [25, 4],
        [25, 28],
      ],
    );
    await page.locator('[aria-label="Zoom out"][aria-disabled="false"]').waitFor();
    await sees(page, "Generation 0 · 13 alive");
    await press(page, "Undo");
    await sees(page, "Generation 0 · 5 alive");

    await press(page, "Random fill");
    const lifespan = page.getByText(/(Settles|Dies out) after/);
    await lifespan.waitFor();
    await lifespan.evaluate((element) => element.scrollIntoView({ block: "nearest" }));
    for (const part of [page.getByRole("application"), button(page, "Random fill")])
      assert.ok(await isInView(part));
  },
);
