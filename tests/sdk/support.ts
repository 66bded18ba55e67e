import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { connect, memoryStorage, Refusal, Wallet, type Options, type World } from "lifeledger";
import { TestNode } from "../web/support/node";
import { Proxy } from "../web/support/proxy";

export const GLIDER = "bo$2bo$3o!";
export const R_PENTOMINO = "b2o$2o$bo!";

export interface Stage {
  node: TestNode;
  /** A link to the node, which the test can break or make lie. */
  link: Proxy;
  linkUrl: string;
  /** Connects a new player, through the link unless a URL is given. */
  join: (options?: Options, url?: string) => Promise<World>;
}

export function withNode(name: string, flags: string[], play: (stage: Stage) => Promise<void>): void {
  test(name, { timeout: 300_000 }, async () => {
    const node = new TestNode(flags);
    await node.start();
    const link = await Proxy.to(node);
    const linkUrl = `http://127.0.0.1:${link.port}`;
    const join = (options?: Options, url = linkUrl) =>
      connect(url, { wallet: Wallet.generate(), storage: memoryStorage(), ...options });
    try {
      await play({ node, link, linkUrl, join });
    } finally {
      link.cut();
      await node.remove();
    }
  });
}

export const refusedAs = (promise: Promise<unknown>, code: Refusal["code"]) =>
  assert.rejects(promise, (error) => {
    assert.ok(error instanceof Refusal, String(error));
    assert.equal(error.code, code);
    return true;
  });

export const problem = (status: number, code: string, more = {}) =>
  JSON.stringify({ status, code, detail: "as the test says", ...more });

/** The test's own time-out is the deadline. */
export async function until(holds: () => boolean | Promise<boolean>): Promise<void> {
  while (!(await holds())) await sleep(20);
}
