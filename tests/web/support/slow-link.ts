import { once } from "node:events";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { TestNode } from "./node";

const BYTES_PER_MS = 400 / 8;
const ROUND_TRIP_MS = 400;
const PACKET_BYTES = 1400;

/** Returns a function that carries one socket's bytes to another. All that it carries share one wire, by turns. */
function wire() {
  let freeAt = 0;
  return async (from: Socket, to: Socket) => {
    try {
      for await (const chunk of from as AsyncIterable<Buffer>) {
        for (let at = 0; at < chunk.length && !to.destroyed; at += PACKET_BYTES) {
          const packet = chunk.subarray(at, at + PACKET_BYTES);
          // Timers run late. The wire makes up for a little of that, so that its rate is right.
          freeAt = Math.max(freeAt, performance.now() - 5) + packet.length / BYTES_PER_MS;
          await sleep(Math.max(0, freeAt - performance.now()));
          setTimeout(() => to.write(packet), ROUND_TRIP_MS / 2);
        }
      }
    } catch {
      // The other end has gone.
    }
    setTimeout(() => to.destroy(), ROUND_TRIP_MS);
  };
}

/** 400 kbit/s each way, and 400 ms there and back. A new connection costs a round trip, as its handshake would. */
export async function slowLinkTo(node: TestNode): Promise<{ port: number }> {
  const [up, down] = [wire(), wire()];
  const server = createServer({ noDelay: true }, (browser) => {
    const onward = connect(node.port, "127.0.0.1");
    for (const socket of [browser, onward]) socket.on("error", () => undefined);
    void sleep(ROUND_TRIP_MS).then(() => Promise.all([up(browser, onward), down(onward, browser)]));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { port: (server.address() as AddressInfo).port };
}
