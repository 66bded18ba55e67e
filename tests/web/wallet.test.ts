import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SigningKey } from "@sdk/ledger/keys";
import { walletText } from "@sdk/ledger/wallet-file";
import { accountOf, holds, press, save, scenario, sees } from "./support/browser";
import { giveWords, secure } from "./support/devices";

scenario(
  "a wallet moves to the command line and back, and importing loses none",
  {},
  async ({ node, open }) => {
    const page = await open("/");
    await press(page, "Evolve");
    await holds(page, "1 token");
    const own = await accountOf(page);

    const exported = join(node.folder, "browser.pem");
    copyFileSync(await save(page, "Back it up"), exported);
    chmodSync(exported, 0o600);
    await node.cli("evolve", "--times", "2", "--wallet", exported);
    await holds(page, "3 tokens");
    await press(page, "Evolve");
    await holds(page, "4 tokens");

    const made = join(node.folder, "terminal.pem");
    const { account } = await node.cli("keygen", "--wallet", made);
    await node.cli("evolve", "--game", "0", "--wallet", made);
    await page.locator(".wallet-link").click();
    await page.locator("input[type=file]").setInputFiles(made);
    await holds(page, "1 credit");
    assert.equal(await accountOf(page), account);

    await page.getByLabel("To account").fill(` 0x${own.toUpperCase()} `);
    await page.getByLabel("Amount").fill("1");
    await press(page, "Send");
    await sees(page, "Sent 1 credit");
    await page.reload();
    await press(page, "Switch to it");
    await holds(page, "4 tokens");
    await holds(page, "1 credit");

    await press(page, "A token");
    await page.getByLabel("To account").fill(String(account));
    await page.getByLabel("Token number").fill("2");
    await press(page, "Send");
    await holds(page, "3 tokens");
  },
);

scenario("words and granted wallets from either client work in the other", {}, async ({ node, open }) => {
  const file = (name: string) => join(node.folder, `${name}.pem`);
  const page = await open("/");
  await press(page, "Evolve");
  await holds(page, "1 token");
  const input = await secure(page);
  execFileSync(join(BIN_FOLDER, "lifeledger"), ["recover", "--wallet", file("first")], { input });
  await node.cli("grant", "--role", "owner", "--output", file("second"), "--wallet", file("first"));
  const { words } = await node.cli("backup", "--wallet", file("second"));
  const account = await accountOf(page);

  const phone = await open("/sign-in");
  await giveWords(phone, "Sign in", `${String(words)} ${account}`);
  await holds(phone, "1 token");
  copyFileSync(await save(phone, "Export wallet"), file("phone"));
  chmodSync(file("phone"), 0o600);
  await node.cli("evolve", "--wallet", file("phone"));
  await holds(phone, "2 tokens");

  const tablet = await open("/account");
  await tablet.locator("input[type=file]").setInputFiles(file("second"));
  await holds(tablet, "2 tokens");
});

scenario("a wallet in PKCS#8 version 2 imports in both clients", {}, async ({ node, open }) => {
  const page = await open("/account");
  const der = (tag: string, body: string) =>
    `${tag}${body.length > 254 ? "81" : ""}${(body.length / 2).toString(16).padStart(2, "0")}${body}`;
  const attributes = der("a0", der("30", `060a2a864886f70d01090914${der("31", der("0c", "61".repeat(90)))}`));
  const endings = [
    (account: string) => der("81", `00${account}`),
    (account: string) => der("a1", der("03", `00${account}`)),
    (account: string) => attributes + der("81", `00${account}`),
    () => attributes,
    () => der("81", `00${"07".repeat(32)}`),
  ];
  for (const [i, ending] of endings.entries()) {
    const seed = Buffer.alloc(32, i);
    const { account } = new SigningKey(seed);
    const bytes = Buffer.from(
      der("30", `020101300506032b657004220420${seed.toString("hex")}${ending(account)}`),
      "hex",
    );
    const file = join(node.folder, `${i}.pem`);
    writeFileSync(
      file,
      `-----BEGIN PRIVATE KEY-----\n${bytes.toString("base64")}\n-----END PRIVATE KEY-----\n`,
      { mode: 0o600 },
    );
    await page.locator("input[type=file]").setInputFiles(file);
    const isDamaged = i === endings.length - 1;
    await sees(page, isDamaged ? "its public key is not that of its private key" : account);
    assert.equal((await node.cli("account", "--wallet", file)).account, isDamaged ? undefined : account);
  }
});

scenario("a wallet file may be UTF-8, or UTF-16 with its mark", {}, async ({ open }) => {
  const page = await open("/account");
  const utf16 = (text: string) => Buffer.from(text, "utf16le");
  const give = (buffer: Buffer) =>
    page.locator("input[type=file]").setInputFiles({ name: "wallet.pem", mimeType: "text/plain", buffer });
  for (const encode of [
    (pem: string) => Buffer.from(`\ufeff${pem}`),
    (pem: string) => Buffer.from(`Zoë's wallet\n${pem}`, "latin1"),
    (pem: string) => utf16(`\ufeff${pem}`),
    (pem: string) => utf16(`\ufeff${pem}`).swap16(),
  ]) {
    const key = new SigningKey();
    await give(encode(walletText(key)));
    await sees(page, key.account);
  }
  await give(utf16(walletText(new SigningKey())));
  await sees(page, "save the file as UTF-8.");
});

scenario("the browser is asked to keep a wallet, and the player to back it up", {}, async ({ open }) => {
  const page = await open("/help");
  // Plain HTTP has no such call, so the page is given one.
  await page.addInitScript(() => {
    const persist = () => Promise.resolve(Boolean((document.body.dataset.persist = "asked")));
    Object.assign(navigator, { storage: { persist } });
  });
  await page.goto("/");
  await press(page, "Evolve");
  await page.locator("body[data-persist]").waitFor();
  await sees(page, "Safari does after seven days");
  await save(page, "Back it up");
  await page.locator(".reminder").waitFor({ state: "detached" });
});
