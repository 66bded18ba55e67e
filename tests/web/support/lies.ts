import type { Page } from "playwright-core";
import type { Call } from "../../../client/web/src/ledger/types";
import { badgeSays, isAlarmed, type Stage } from "./browser";
import { Proxy } from "./proxy";

export const FREE = { flags: ["--spawn-cost", "0"], requestsFail: true };

/** Far from the acorn, so a cell that is revived there dies in the next step, and changes nothing else. */
export const loneCell = (token: number): Call[] => [{ call: "give_life", token, row: 0, col: 0 }];

export type Edit = (body: string) => string | Promise<string>;

export interface Lie {
  address: string;
  /** What to press there first. */
  buttons?: [card: string, button: string][];
  reads: RegExp;
  edit: Edit;
  alarm: RegExp;
}

export async function openAt(
  { open }: Stage,
  link: Proxy,
  { address, buttons = [] }: Pick<Lie, "address" | "buttons">,
): Promise<Page> {
  const page = await open(address, { via: link });
  for (const [card, name] of buttons)
    await page.getByRole("region", { name: card }).getByRole("button", { name, exact: true }).click();
  return page;
}

/** Each screen is verified while the node is honest, and raises its alarm once it is not. */
export async function catchAll(stage: Stage, lies: Lie[]): Promise<void> {
  const catchLie = async (lie: Lie) => {
    const link = await Proxy.to(stage.node);
    const page = await openAt(stage, link, lie);
    await badgeSays(page, "Verified");
    link.lie = (path, body) => (lie.reads.test(path) ? lie.edit(body) : body);
    await page.goto("/licences.txt");
    await page.goBack();
    if (lie.address.startsWith("/search")) await page.goto(lie.address);
    await isAlarmed(page, lie.alarm);
    await page.close();
  };
  for (let at = 0; at < lies.length; at += 3) await Promise.all(lies.slice(at, at + 3).map(catchLie));
}
