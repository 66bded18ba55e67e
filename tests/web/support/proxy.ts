import { once } from "node:events";
import { createServer, request, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { TestNode } from "./node";

/** Answers a POST. `forward` has the node answer it; giving nothing drops the connection. */
type Script = (forward: () => Promise<string>, nth: number) => Promise<string | undefined>;

/** An answer that is a problem goes with the status that it names. */
function statusOf(body: string): number {
  try {
    const { status } = JSON.parse(body) as { status?: unknown };
    return typeof status === "number" ? status : 200;
  } catch {
    return 200;
  }
}

/** A real link to a node, kept alive, on which a test decides what becomes of each move and each read. */
export class Proxy {
  /** Every request, whole: its method and address on the first line, and then its headers and its body. */
  readonly requests: string[] = [];
  readonly posts: string[] = [];
  /** The `Lifeledger-Checkpoint` header of each of those. */
  readonly checkpoints: (string | undefined)[] = [];
  script: Script = (forward) => forward();
  /** Gives the answer to a GET in place of the node's. Giving nothing drops the connection. */
  lie: (path: string, body: string) => string | undefined | Promise<string | undefined> = (_, body) => body;
  /** Answers for the scripts of the lab and of account recovery, in place of the node. */
  answerChunk?: (reply: ServerResponse) => void;
  /** The path that it serves the node under. */
  prefix = "";
  readonly #server = createServer((incoming, reply) => {
    const path = incoming.url?.slice(this.prefix.length) ?? "";
    if (!incoming.url?.startsWith(`${this.prefix}/`)) reply.writeHead(404).end();
    else if (incoming.method === "POST") this.#post(path, incoming, reply).catch(() => reply.destroy());
    else if (this.answerChunk && /^\/assets\/(lab|recovery)-/.test(path)) this.answerChunk(reply);
    else this.#get(path, incoming, reply);
  });

  private constructor(public node: TestNode) {}

  /** It keeps no process alive, so it needs no stopping. */
  static async to(node: TestNode): Promise<Proxy> {
    const proxy = new Proxy(node);
    await once(proxy.#server.listen(0, "127.0.0.1").unref(), "listening");
    return proxy;
  }

  get port(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  /** Cuts every open connection, event streams too. */
  cut(): void {
    this.#server.closeAllConnections();
  }

  #record({ method, url, rawHeaders }: IncomingMessage, body = ""): void {
    this.requests.push([`${String(method)} ${String(url)}`, ...rawHeaders, body].join("\n"));
  }

  #get(path: string, incoming: IncomingMessage, reply: ServerResponse): void {
    this.#record(incoming);
    const headers = { accept: incoming.headers.accept ?? "*/*", "x-forwarded-prefix": this.prefix };
    const onward = request(this.node.url + path, { agent: false, headers }, (answer) => {
      delete answer.headers.connection;
      if (!answer.headers["content-type"]?.endsWith("json")) {
        answer.pipe(reply.writeHead(answer.statusCode ?? 502, answer.headers));
        return;
      }
      delete answer.headers["content-length"];
      text(answer)
        .then((body) => this.lie(path, body))
        .then((body) =>
          body === undefined ? reply.destroy() : reply.writeHead(statusOf(body), answer.headers).end(body),
        )
        .catch(() => reply.destroy());
    });
    onward.on("error", () => reply.destroy()).end();
    reply.on("close", () => onward.destroy());
  }

  async #post(path: string, incoming: IncomingMessage, reply: ServerResponse): Promise<void> {
    const body = await text(incoming);
    this.#record(incoming, body);
    const checkpoint = incoming.headers["lifeledger-checkpoint"] as string | undefined;
    this.checkpoints.push(checkpoint);
    const headers = { connection: "close", ...(checkpoint && { "lifeledger-checkpoint": checkpoint }) };
    const init = { method: "POST", body, headers };
    const forward = async () => (await fetch(this.node.url + path, init)).text();
    const answer = await this.script(forward, this.posts.push(body));
    if (answer === undefined) reply.destroy();
    else reply.writeHead(statusOf(answer)).end(answer);
  }
}

/** A promise, and the function that fulfils it. */
export function gate(): [opened: Promise<void>, open: () => void] {
  let open: () => void = () => undefined;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return [opened, open];
}
