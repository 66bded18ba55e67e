// An account with several devices, passkeys and bots.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { SigningKey } from "@sdk/ledger/keys";
import type { Call } from "@sdk/ledger/types";
import { readWallet } from "@sdk/ledger/wallet-file";
import { readWords } from "@sdk/ledger/words";
import { Bot } from "./support/bot";
import {
  accountOf,
  badgeSays,
  follow,
  holds,
  isAlarmed,
  press,
  save,
  scenario,
  sees,
  visit,
} from "./support/browser";
import { skippingTime } from "./support/clock";
import {
  addAuthenticator,
  giveWords,
  importWallet,
  keysOf,
  linkOf,
  ownKeyOf,
  rolesOf,
  secure,
  storesSecretOf,
} from "./support/devices";
import { FRIEND } from "./support/lies";
import { evolves } from "./support/node";
import { Proxy } from "./support/proxy";

const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

const grantOf = ({ publicKey }: SigningKey, role: "full" | "play", until?: number): Call => ({
  call: "grant",
  key: publicKey,
  role,
  until,
});

scenario(
  "a player secures a laptop, adds a phone, loses the laptop, and revokes it from the phone",
  { flags: ["--spawn-cost", "1"], isSecure: true },
  async ({ node, open }) => {
    const laptop = await open("/");
    await press(laptop, "Evolve");
    await holds(laptop, "1 token");
    await visit(laptop, "/games/0");
    for (let i = 0; i < 3; i++) await press(laptop, "Evolve");
    await holds(laptop, "3 credits");
    const account = await accountOf(laptop);
    const words = await secure(laptop);
    await visit(laptop, "/lab");
    await laptop.getByRole("button", { name: /^Spawn/ }).click();
    await laptop.getByLabel("Name this game").fill("Heron");
    await press(laptop, "Save name");
    await sees(laptop, "Name saved");
    await laptop.goto("/account");
    await laptop.getByLabel("Your name").fill("Ada");
    await press(laptop, "Save name");
    await sees(laptop, "Name saved");

    const phone = await open("/sign-in", { device: PHONE });
    await addAuthenticator(phone, { hasPrf: true });
    const link = await linkOf(phone);
    const code = await phone.locator(".code").innerText();
    await laptop.goto(link);
    assert.equal(await laptop.locator(".code").innerText(), code);
    await giveWords(laptop, "Approve", words);
    await sees(laptop, "The device is approved");
    await sees(phone, await laptop.locator(".code").innerText());
    await press(phone, "Join this account");
    await follow(phone, "Devices");
    await press(phone, "Add a passkey");
    await giveWords(phone, "Approve", words);
    await sees(phone, "The passkey is now an owner");
    for (const device of [laptop, phone]) assert.equal(await storesSecretOf(device, readWords(words)), false);

    const lost = await ownKeyOf(laptop);
    await press(phone, `Revoke ${await ownKeyOf(phone)}`);
    await sees(phone, "This browser plays with that key");
    await press(phone, `Revoke ${lost}`);
    await press(phone, "Revoke with a passkey");
    await sees(phone, `Key ${lost} is revoked`);
    await sees(phone, "The seal proves that these are all of the account’s keys");
    assert.deepEqual(await rolesOf(node, account), ["full", "owner", "owner"]);

    await visit(laptop, "/account");
    await sees(laptop, "This browser’s key has been revoked");
    await laptop.getByLabel("To account").fill(FRIEND);
    await laptop.getByLabel("Amount").fill("2");
    await press(laptop, "Send");
    await press(laptop, "Send anyway");
    await sees(laptop, "Failed: The key that signed it is not one of the account’s keys");

    await phone.goto("/account");
    assert.equal(await accountOf(phone), account);
    await holds(phone, "1 token");
    await holds(phone, "2 credits");
    await phone.getByRole("heading", { name: "Your account Ada" }).waitFor();
    await phone.getByRole("region", { name: "Games" }).getByText("Heron").waitFor();
    await sees(phone, "Only a replay of the log shows");
    await badgeSays(phone, "Verified");
    await follow(phone, "Infinite");
    await press(phone, "Evolve");
    await holds(phone, "2 tokens");

    // The laptop turns up again. It gets a new key, since the old one may have been copied.
    await follow(laptop, "Sign in again");
    await giveWords(laptop, "Sign in", words);
    await sees(laptop, "This device is signed in");
    assert.notEqual(await ownKeyOf(laptop), lost);
    await badgeSays(laptop, "Verified");
    assert.equal(await laptop.locator(".banner").count(), 0);
  },
);

scenario(
  "a passkey signs a new device in, and a second does not replace it",
  { isSecure: true },
  async ({ node, open }) => {
    const page = await open("/");
    await press(page, "Evolve");
    await holds(page, "1 token");
    const account = await accountOf(page);
    // This kind gives no output when a passkey is made.
    const passkeys = await addAuthenticator(page, { hasHmacSecret: true });
    for (let i = 0; i < 2; i++) {
      await page.goto("/devices");
      await press(page, "Add a passkey");
      await press(page, "Approve");
      await sees(page, "The passkey is now an owner");
    }
    const handles = (await passkeys()).map(({ userHandle = "" }) =>
      Buffer.from(userHandle, "base64").toString("hex", 0, 32),
    );
    assert.deepEqual(handles, [account, account]);

    const lacking = await open("/devices", { context: page.context() });
    await addAuthenticator(lacking, {});
    await press(lacking, "Add a passkey");
    await press(lacking, "Approve");
    await sees(lacking, "It was not added to your account");
    await lacking.close();

    // As a new device, which has played a little by itself.
    await page.evaluate(() => localStorage.clear());
    await page.goto("/games/0");
    await press(page, "Evolve");
    await holds(page, "1 credit");
    await visit(page, "/sign-in");
    await press(page, "Sign in with a passkey");
    await sees(page, "Your earlier account is kept too");
    await holds(page, "1 token");
    assert.deepEqual(await rolesOf(node, account), ["full", "owner", "owner", "owner"]);
    assert.equal(
      await page.evaluate(() => JSON.stringify(localStorage).split("BEGIN PRIVATE").length - 1),
      2,
    );
    await press(page, "Switch to it");
    await holds(page, "1 credit");
  },
);

scenario(
  "a new device joins only the account that the player picks, and that the seal confirms",
  {},
  async ({ node, open }) => {
    const [owner, stranger] = [new Bot(node), new Bot(node)];
    await owner.play([evolves(2)]);
    const proxy = await Proxy.to(node);
    const page = await open("/sign-in", { via: proxy });
    const key = (await linkOf(page)).slice(-64);
    await stranger.play([[{ call: "grant", key, role: "full" }]]);
    await page.locator(".offer").getByText(stranger.account.slice(0, 6)).waitFor();

    // The node says that the owner has approved, which is not so yet.
    proxy.lie = (path, body) =>
      path.includes("from=") ? body.replaceAll(stranger.account, owner.account) : body;
    await page.reload();
    await page.locator(".offer").getByText(owner.account.slice(0, 6)).waitFor();
    await press(page, "Join this account");
    await sees(page, "That account has not granted this device’s key");

    await owner.play([[{ call: "grant", key, role: "full" }]]);
    proxy.lie = (_, body) => body;
    await page.reload();
    await page.getByLabel("type its code").fill(owner.account.slice(0, 20).toUpperCase());
    await press(page, "Find it");
    await page.locator(".offer").nth(1).waitFor({ state: "detached" });
    await press(page, "Join this account");
    await holds(page, "2 tokens");

    // A link must not take an owner's role away.
    await visit(page, `/approve#key=${owner.account}`);
    await sees(page, "one of your account’s keys already");
    await page.goto(`/approve#key=${key.slice(1)}`);
    await sees(page, "damaged or cut short");
  },
);

scenario(
  "a bot's key plays from its file, expires, and counts towards the limit",
  { requestsFail: true },
  async ({ node, open }) => {
    const owner = new Bot(node);
    const expired = new SigningKey().playingAs(owner.account);
    const others = Array.from({ length: 12 }, () => grantOf(new SigningKey(), "play"));
    await owner.play([[...evolves(1, 0), grantOf(expired, "play", 1000), ...others]]);
    const page = await open("/sign-in");
    await giveWords(page, "Sign in", owner.wallet);
    await follow(page, "Devices");
    await press(page, "Make a key for a bot");
    await giveWords(page, "Grant", new SigningKey());
    await sees(page, "That is not an owner key of account");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      giveWords(page, "Grant", owner.wallet),
    ]);
    await sees(page, "is granted");
    const bot = readWallet(readFileSync(await download.path(), "utf8"));
    await new Bot(node, bot).catchUpAndPlay(...evolves(1, 0));
    await holds(page, "2 credits");
    const granted = (await keysOf(node, owner.account)).find(({ key }) => key === bot.publicKey);
    assert.deepEqual(
      [granted?.role, Math.round((Number(granted?.until) - Date.now()) / 86_400_000)],
      ["play", 30],
    );

    await sees(page, "at most 16 keys");
    const other = await open("/sign-in");
    await giveWords(other, "Sign in", owner.wallet);
    await sees(other, "Revoke one first");
    await visit(other, "/account");
    await importWallet(other, expired);
    await sees(other, "This browser’s key expired on");
    await importWallet(other, bot);
    await other.locator(".banner").waitFor({ state: "detached" });
    assert.equal(readWallet(readFileSync(await save(other, "Export wallet"), "utf8")).account, owner.account);
    await other.getByLabel("Your name").fill("Bot");
    await press(other, "Save name");
    await sees(other, "a play key, which cannot give names");
  },
);

scenario("a list of keys that hides one raises an alarm", { skipsTime: true }, async ({ node, open }) => {
  const owner = new Bot(node);
  await owner.play([[grantOf(new SigningKey(), "full")]]);
  const proxy = await Proxy.to(node);
  const alone = JSON.stringify({ keys: [{ key: owner.account, role: "owner", until: null }] });
  proxy.lie = (path, body) => (path.endsWith("/keys") ? alone : body);
  const page = await open(`/accounts/${owner.account}/keys`, { via: proxy });
  await sees(page, "This list is not proved yet");
  await skippingTime(page, isAlarmed(page, "showed the keys of account"));
});

scenario(
  "a diverged successor shows the keys that came back, and the words replace a lost grant",
  { requestsFail: true },
  async ({ node, open }) => {
    const [owner, stolen] = [new Bot(node), new SigningKey()];
    await owner.play([[...evolves(1), grantOf(stolen, "full")], [{ call: "revoke", key: stolen.publicKey }]]);
    const page = await open("/sign-in");
    await giveWords(page, "Sign in", owner.wallet);
    await sees(page, "This device is signed in");

    await node.succeed("successor", 2);
    await press(page, "Follow the successor");
    await page.locator(".banner .keys").getByText(stolen.publicKey.slice(0, 8)).waitFor();
    await sees(page, "not one of the account’s keys on this ledger");
    await press(page, "I have checked them");
    await follow(page, "Sign in again");
    await giveWords(page, "Sign in", owner.wallet);
    await sees(page, "This device is signed in");
    await follow(page, "Infinite");
    await press(page, "Evolve");
    await holds(page, "2 tokens");
  },
);
