import { once } from "node:events";
import { createServer, request, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { TestNode } from "./node";

/** Answers a POST. `forward` has the node answer it; giving nothing drops the connection. */
type Script = (forward: () => Promise<string>, nth: number) => Promise<string | undefined>;

/** A real link to a node, kept alive, on which a test decides what becomes of each move. */
export class Proxy {
  readonly posts: string[] = [];
  script: Script = (forward) => forward();
  readonly #server = createServer((incoming, reply) => {
    if (incoming.method === "POST") this.#post(incoming, reply).catch(() => reply.destroy());
    else this.#get(incoming, reply);
  });

  private constructor(readonly node: TestNode) {}

  /** It keeps no process alive, so it needs no stopping. */
  static async to(node: TestNode): Promise<Proxy> {
    const proxy = new Proxy(node);
    await once(proxy.#server.listen(0, "127.0.0.1").unref(), "listening");
    return proxy;
  }

  get port(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  #get({ url = "" }: IncomingMessage, reply: ServerResponse): void {
    const onward = request(this.node.url + url, { agent: false }, (answer) => {
      delete answer.headers.connection;
      answer.pipe(reply.writeHead(answer.statusCode ?? 502, answer.headers));
    });
    onward.on("error", () => reply.destroy()).end();
    reply.on("close", () => onward.destroy());
  }

  async #post(incoming: IncomingMessage, reply: ServerResponse): Promise<void> {
    const body = await text(incoming);
    const init = { method: "POST", body, headers: { connection: "close" } };
    const forward = async () => (await fetch(this.node.url + (incoming.url ?? ""), init)).text();
    const answer = await this.script(forward, this.posts.push(body));
    if (answer === undefined) reply.destroy();
    else reply.end(answer);
  }
}

/** A promise, and the function that fulfils it. */
export function gate(): [opened: Promise<void>, open: () => void] {
  let open: () => void = () => undefined;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return [opened, open];
}
