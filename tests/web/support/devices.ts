// What a player does with words, passkeys and devices.
import type { Locator, Page } from "playwright-core";
import type { SigningKey } from "@sdk/ledger/keys";
import type { AccountKey } from "@sdk/ledger/types";
import { walletText } from "@sdk/ledger/wallet-file";
import { wordsOf } from "@sdk/ledger/words";
import { press, sees, visit } from "./browser";
import type { TestNode } from "./node";

export const keysOf = async (node: TestNode, account: string) =>
  (await node.get<{ keys: AccountKey[] }>(`/v1/accounts/${account}/keys`)).keys;

export const rolesOf = async (node: TestNode, account: string) =>
  (await keysOf(node, account)).map(({ role }) => role).sort();

/** Returns the words as they are copied from the screen, with their numbers. */
export async function readWordsOf(page: Page): Promise<string> {
  await press(page, "Show the words");
  return page.locator(".words").innerText();
}

export async function answerWordCheck(page: Page, written: string): Promise<void> {
  const words = written.match(/[a-z]+/g) ?? [];
  await press(page, "I have written them down");
  await sees(page, "Check what you wrote");
  for (const label of await page.locator("form label").all())
    await label.locator("input").fill(words[Number(/\d+/.exec(await label.innerText())) - 1] ?? "");
}

export async function finishSecuring(page: Page): Promise<void> {
  await press(page, "Finish");
  await sees(page, "This browser holds no owner key");
}

/** Returns the words. */
export async function secure(page: Page): Promise<string> {
  await visit(page, "/secure");
  const words = await readWordsOf(page);
  await answerWordCheck(page, words);
  await finishSecuring(page);
  return words;
}

export async function giveWords(
  within: Page | Locator,
  action: string,
  words: string | SigningKey,
): Promise<void> {
  await within.getByLabel("Your 24 words").fill(typeof words === "string" ? words : wordsOf(words).join(" "));
  await within.getByRole("button", { name: `${action} with the words` }).click();
}

/** On the sign-in page. */
export async function linkOf(page: Page): Promise<string> {
  await press(page, "Show a QR code");
  return page.getByText("/approve#key=").innerText();
}

/** The start of the key that the browser plays with, as the app shows it. */
export const ownKeyOf = (page: Page) =>
  page.evaluate(() => String(localStorage.getItem("lifeledger:account")).slice(-64, -56));

export async function storesSecretOf(page: Page, key: SigningKey): Promise<boolean> {
  const all = await page.evaluate(() => JSON.stringify([localStorage, sessionStorage, history.state]));
  const secrets = [
    /MC4\S+/.exec(walletText(key))?.[0] ?? "",
    Buffer.from(key.seed).toString("hex"),
    wordsOf(key).slice(0, 3).join(" "),
  ];
  return secrets.some((secret) => all.includes(secret));
}

export const importWallet = (page: Page, key: SigningKey) =>
  page
    .locator("input[type=file]")
    .setInputFiles({ name: "wallet.pem", mimeType: "text/plain", buffer: Buffer.from(walletText(key)) });

/** Gives the page a virtual authenticator. Returns a function that lists its passkeys. */
export async function addAuthenticator(page: Page, extension: { hasPrf?: true; hasHmacSecret?: true }) {
  const browser = await page.context().newCDPSession(page);
  await browser.send("WebAuthn.enable");
  const { authenticatorId } = await browser.send("WebAuthn.addVirtualAuthenticator", {
    options: {
      protocol: "ctap2",
      ctap2Version: "ctap2_1",
      transport: "internal",
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
      ...extension,
    },
  });
  return async () => (await browser.send("WebAuthn.getCredentials", { authenticatorId })).credentials;
}
