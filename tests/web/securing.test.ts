// Securing an account loses nothing, wherever it is interrupted.
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { SigningKey } from "@sdk/ledger/keys";
import { readWords, wordsOf } from "@sdk/ledger/words";
import { Bot } from "./support/bot";
import {
  button,
  follow,
  holds,
  isAlarmed,
  press,
  scenario,
  sees,
  visit,
  type Stage,
} from "./support/browser";
import { skippingTime } from "./support/clock";
import {
  answerWordCheck,
  finishSecuring,
  giveWords,
  importWallet,
  readWordsOf,
  rolesOf,
  secure,
  storesSecretOf,
} from "./support/devices";
import { evolves } from "./support/node";
import { gate, Proxy } from "./support/proxy";

const FAILING = { requestsFail: true };

/** A player with one token, who has answered the word check. */
async function aboutToFinish({ node, open }: Stage) {
  const link = await Proxy.to(node);
  const page = await open("/", { via: link });
  await press(page, "Evolve");
  await follow(page, "Secure my account");
  const words = await readWordsOf(page);
  await answerWordCheck(page, words);
  return { link, page, words, owner: readWords(words) };
}

async function earnsSecondToken(page: Page): Promise<void> {
  await follow(page, "Infinite");
  await press(page, "Evolve");
  await holds(page, "2 tokens");
}

scenario("a wrong word, a refusal and a reload each leave the owner key in place", FAILING, async (stage) => {
  const { link, page, words, owner } = await aboutToFinish(stage);
  const field = page.locator("form input").first();
  const right = await field.inputValue();
  await field.fill("glider");
  await press(page, "Finish");
  await sees(page, "Check what you wrote down");

  link.script = () => Promise.resolve(JSON.stringify({ status: 403, code: "forbidden", detail: "" }));
  await field.fill(` ${right.slice(0, 4).toUpperCase()} `);
  await press(page, "Finish");
  await sees(page, "This node does not let you do that");
  assert.ok(await storesSecretOf(page, owner));

  // The grant lands, but the page is reloaded before any reply.
  const [landed, land] = gate();
  link.script = (forward) =>
    forward()
      .then(land)
      .then(() => undefined);
  await press(page, "Finish");
  await landed;
  await page.reload();
  assert.ok(await storesSecretOf(page, owner));
  link.script = (forward) => forward();

  const tab = await stage.open("/secure", { context: page.context(), via: link });
  assert.equal(await readWordsOf(tab), words);
  await secure(page);
  await sees(tab, "This browser holds no owner key");
  assert.equal(await storesSecretOf(tab, owner), false);
  assert.deepEqual(await rolesOf(stage.node, owner.account), ["full", "owner"]);
  await earnsSecondToken(tab);
});

scenario("a receipt that no seal confirms does not remove the owner key", FAILING, async (stage) => {
  const { link, page, owner } = await aboutToFinish(stage);
  const receipt = { id: "0".repeat(64), index: 1, time: 1, duplicate: false, events: [] };
  link.script = () => Promise.resolve(JSON.stringify({ results: [receipt] }));
  await press(page, "Finish");
  await sees(page, "its seal does not have the key");
  assert.ok(await storesSecretOf(page, owner));
});

scenario("storage that fails at any write loses no key", FAILING, async (stage) => {
  const { page, words, owner } = await aboutToFinish(stage);
  const breakStorage = (part: string) =>
    page.evaluate((refused) => {
      Storage.prototype.setItem = function (this: Record<string, string>, name, value) {
        if (name.includes(refused)) throw new DOMException("Full", "QuotaExceededError");
        this[name] = value;
      };
    }, part);
  async function startAgain() {
    await page.reload();
    assert.equal(await readWordsOf(page), words);
    await answerWordCheck(page, words);
  }
  for (const refused of [":waiting-key:", ":wallet:"]) {
    await breakStorage(refused);
    await press(page, "Finish");
    await sees(page, "cannot store a key of its own");
    await startAgain();
  }
  // The choice of key is not stored, and still names the owner key.
  await breakStorage(":account");
  await finishSecuring(page);
  await page.reload();
  assert.equal(await storesSecretOf(page, owner), false);
  assert.deepEqual(await rolesOf(stage.node, owner.account), ["full", "owner"]);
  await earnsSecondToken(page);
});

scenario(
  "an owner that is not the first key needs its account line, and leaves the browser too",
  {},
  async ({ node, open }) => {
    const first = new Bot(node);
    const owner = new SigningKey().playingAs(first.account);
    await first.play([[...evolves(1), { call: "grant", key: owner.publicKey, role: "owner" }]]);
    // As if the words had signed in without their account line before.
    await new Bot(node, owner.playingAs(owner.publicKey)).play([
      [{ call: "grant", key: first.account, role: "full" }],
    ]);
    const page = await open("/account");
    await importWallet(page, owner);
    await follow(page, "Secure my account");
    await readWordsOf(page);
    await sees(page, `account ${first.account}`);

    await visit(page, "/sign-in");
    await giveWords(page, "Sign in", owner);
    await button(page, "Sign in anyway").waitFor();
    await press(page, "Go back");
    await giveWords(page, "Sign in", `${wordsOf(owner).join(" ")}\naccount ${first.account}`);
    await sees(page, "This device is signed in");
    assert.equal(await storesSecretOf(page, owner), false);
    await earnsSecondToken(page);
  },
);

scenario(
  "a key that owns two accounts leaves the browser, and both accounts stay",
  {},
  async ({ node, open }) => {
    const [one, other] = [new Bot(node), new Bot(node)];
    await one.play([evolves(1)]);
    await other.play([[{ call: "grant", key: one.account, role: "owner" }]]);
    const page = await open("/account");
    for (const { account } of [one, other]) {
      await importWallet(page, one.wallet.playingAs(account));
      await page.waitForURL(`**/${account}`);
    }
    await secure(page);
    assert.equal(await storesSecretOf(page, one.wallet), false);
    await visit(page, "/account");
    await press(page, "Switch to it");
    await earnsSecondToken(page);
  },
);

scenario(
  "the node’s word alone does not show that an account is secured",
  { skipsTime: true },
  async ({ node, open }) => {
    const first = new Bot(node);
    const owner = new SigningKey().playingAs(first.account);
    await first.play([[{ call: "grant", key: owner.publicKey, role: "owner" }]]);
    const link = await Proxy.to(node);
    link.lie = (path, body) => (path.endsWith("/keys") ? body.replaceAll("owner", "full") : body);
    const page = await open("/account", { via: link });
    await importWallet(page, owner);
    await sees(page, "Wallet imported");
    await visit(page, "/secure");
    await skippingTime(page, isAlarmed(page, "showed the keys of account"));
  },
);
