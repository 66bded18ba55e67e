// A transfer goes where it was meant to.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { isUsableAccount, SigningKey } from "@sdk/ledger/keys";
import type { Balance, LedgerInfo, Token } from "@sdk/ledger/types";
import { parseCount } from "../../client/web/src/text";
import { accountOf, clickCell, holds, press, scenario, sees } from "./support/browser";
import { evolves } from "./support/node";

const NEWCOMER = new SigningKey(new Uint8Array(32).fill(7)).account;

/** The account with each one of its digits wrong. */
const TYPOS = Array.from(NEWCOMER, (digit, at) =>
  [1, 2, 3].map(
    (by) => NEWCOMER.slice(0, at) + ((parseInt(digit, 16) + by) % 16).toString(16) + NEWCOMER.slice(at + 1),
  ),
).flat();

const isAsked = (page: Page, about: string) => page.getByRole("alertdialog").getByText(about).waitFor();

test("a count is read as it is printed, and nothing that could be a fraction is", () => {
  for (const typed of ["1000", " 1,000 ", "1 000", "1\u202f000", "１０００"])
    assert.equal(parseCount(typed), 1000);
  for (const typed of ["", "1,00", "1.5", "1.000", "0,500", "1,000 000", "-1", "1e3", "9".repeat(16)])
    assert.equal(parseCount(typed), undefined, typed);
});

scenario("the browser and libsodium refuse the same accounts", {}, async ({ node }) => {
  const wallet = join(node.folder, "wallet.pem");
  await node.cli("keygen", "--wallet", wallet);
  const offline = ["--wallet", wallet, "--sign-only", "--ledger", NEWCOMER, "--nonce", "0"];
  const smallOrder = ["00".repeat(32), `01${"00".repeat(31)}`, `ec${"ff".repeat(30)}7f`];
  for (const account of [NEWCOMER, "ff".repeat(32), ...smallOrder, ...TYPOS]) {
    const { status } = await node.cli("send-credits", "1", account, ...offline);
    assert.equal(status, isUsableAccount(account) ? 0 : 1, account);
  }
  const unnoticed = TYPOS.filter(isUsableAccount).length;
  assert.ok(unnoticed > 0 && unnoticed < TYPOS.length / 8, `${unnoticed} of ${TYPOS.length}`);
});

scenario(
  "a mistyped, unseen or own account gets nothing until the sender insists",
  {},
  async ({ node, open }) => {
    const page = await open("/games/0");
    for (let i = 0; i < 2; i++) await press(page, "Evolve");
    await holds(page, "2 credits");
    await page.locator(".wallet-link").click();

    await page.getByLabel("To account").fill(NEWCOMER);
    await page.getByLabel("Amount").fill("1,000");
    await press(page, "Send");
    await sees(page, "You have only 2 credits.");

    for (const [account, warning, insisting] of [
      [TYPOS.find((typo) => !isUsableAccount(typo)) ?? "", "can never be used", "Throw 1 credit away"],
      [await accountOf(page), "your own account", "Send anyway"],
      [NEWCOMER, "has never seen that account", "Send anyway"],
    ] as const) {
      const { size } = await node.get<LedgerInfo>("/v1/ledger");
      await page.getByLabel("To account").fill(account);
      await page.getByLabel("Amount").fill("1");
      await page.keyboard.press("Enter");
      await isAsked(page, warning);
      // A second Enter falls on Cancel.
      await page.locator("button:focus", { hasText: "Cancel" }).waitFor();
      await page.keyboard.press("Enter");
      await page.locator("input[name=number]:focus").waitFor();
      await press(page, "Send");
      await isAsked(page, warning);
      assert.equal((await node.get<LedgerInfo>("/v1/ledger")).size, size);

      await press(page, insisting);
      await page.locator("input[name=number]:invalid").waitFor();
      assert.equal(await page.locator(":focus").innerText(), "Send");
      assert.equal((await node.get<Balance>(`/v1/accounts/${account}`)).credits, 1);
    }
  },
);

scenario("the sender of a used token is told first", {}, async ({ node, open }) => {
  const page = await open("/");
  await press(page, "Evolve");
  await holds(page, "1 token");
  await clickCell(page, 0, 0);
  await press(page, "Give life to 1 cell");
  await holds(page, "0 tokens");
  const friend = await node.strangerPlays(evolves(1));

  await page.goto(`/accounts/${friend}`);
  await press(page, "A token");
  await page.getByLabel("Token number").fill("2");
  await press(page, "Send");
  await isAsked(page, "Token 2 has been used");
  assert.notEqual((await node.get<Token>("/v1/tokens/2")).owner, friend);
  await press(page, "Send anyway");
  await sees(page, "Sent token 2");
  assert.equal((await node.get<Token>("/v1/tokens/2")).owner, friend);
});
