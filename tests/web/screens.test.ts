import assert from "node:assert/strict";
import { button, clickCell, scenario } from "./support/browser";
import { everyScreen, inspect, isInView } from "./support/screens";

everyScreen("desktop", { viewport: { width: 1280, height: 800 } });

scenario("a short window hides no control", {}, async ({ open }) => {
  for (const viewport of [
    { width: 1280, height: 420 },
    { width: 640, height: 360 },
  ]) {
    for (const [path, control] of [
      ["/", "Zoom in"],
      ["/lab", "Run"],
    ] as const) {
      const page = await open(path, { device: { viewport } });
      await button(page, control).scrollIntoViewIfNeeded();
      assert.ok(await isInView(button(page, control)));
      await clickCell(page, 0, 0);
      assert.ok(path === "/lab" || (await isInView(button(page, "Give life to 1 cell"))));
      assert.deepEqual(await inspect(page, `${viewport.width} by ${viewport.height} ${path}`), []);
    }
  }
});
