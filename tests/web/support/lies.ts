import type { Page } from "playwright-core";
import type { Call } from "@sdk/ledger/types";
import { badgeSays, isAlarmed, type Stage } from "./browser";
import { skippingTime } from "./clock";
import { Proxy } from "./proxy";

export const FRIEND = "f889af2726bee428c8063af62f44796370c64fd4248487c084162c191cd6f671";

export const FREE = { flags: ["--spawn-cost", "0"], requestsFail: true };
/** The app raises some alarms only after a mismatch has lasted for five seconds, which these tests skip. */
export const LYING = { ...FREE, skipsTime: true };

export const soonAlarmed = (page: Page, about: string | RegExp) => skippingTime(page, isAlarmed(page, about));
export const soonVerified = (page: Page) => skippingTime(page, badgeSays(page, "Verified"));

/** Far from the acorn, so a cell that is revived there dies in the next step, and changes nothing else. */
export const loneCell = (token: number): Call[] => [{ call: "give_life", token, row: 0, col: 0 }];

/** A page of the same origin, on which no script runs. */
const NOT_THE_APP = "/licences.txt";

export type Edit = (body: string) => string | Promise<string>;

/** Changes the rows of a page. With `isLast`, it also says that no page follows. */
export const editRows =
  <Row>(change: (rows: Row[]) => Row[], isLast = false): Edit =>
  (body) => {
    const { next, ...rest } = JSON.parse(body) as { next: unknown };
    const [[field, rows]] = Object.entries(rest) as [[string, Row[]]];
    return JSON.stringify({ [field]: change(rows), next: isLast ? null : next });
  };
export const drop = (position: number) => editRows((rows) => rows.filter((row) => row !== rows.at(position)));

export const leftOutOf = (list: string) => new RegExp(`left something out of ${list}`);

export interface Lie {
  address: string;
  /** What to press there first. */
  buttons?: [card: string, button: string][];
  reads: RegExp;
  edit: Edit;
  alarm: RegExp;
}

/** Each screen is verified while the node is honest, and raises its alarm once it is not. */
export async function catchAll({ node, open }: Stage, lies: Lie[]): Promise<void> {
  const link = await Proxy.to(node);
  const page = await open(NOT_THE_APP, { via: link });
  let verified: string | undefined;
  for (const { address, buttons = [], reads, edit, alarm } of lies) {
    const screen = [address, buttons].join();
    if (screen !== verified) {
      link.lie = (_, body) => body;
      await page.goto(address);
      for (const [card, name] of buttons)
        await page.getByRole("region", { name: card }).getByRole("button", { name, exact: true }).click();
      await soonVerified(page);
      await page.goto(NOT_THE_APP);
      verified = screen;
    }
    const storage = await page.evaluate(() => Object.entries<string>(localStorage));

    link.lie = (path, body) => (reads.test(path) ? edit(body) : body);
    // Going back finds the list as the buttons left it.
    await (buttons.length > 0 ? page.goBack() : page.goto(address));
    await soonAlarmed(page, alarm);

    // The next lie must raise an alarm of its own.
    await page.goto(NOT_THE_APP);
    await page.evaluate((items) => {
      localStorage.clear();
      for (const item of items) localStorage.setItem(...item);
    }, storage);
  }
}
