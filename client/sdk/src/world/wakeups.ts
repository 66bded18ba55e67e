// Listens to the event stream only to learn that there is something to read. A stream that breaks, or that a proxy
// holds back, then costs time and never an entry.

const POLL_MS = 1000;
const POLL_BESIDE_STREAM_MS = 10_000;
/** The node writes at least every 5 s. */
const SILENCE_MS = 20_000;

export class Wakeups {
  #stream?: AbortController;
  #hasNews = false;
  #wake?: () => void;

  /** Returns when the stream has had an event since the last return, or after a while. It opens `url` if it has no stream. */
  async wait(url: string): Promise<void> {
    if (!this.#stream) void this.#listen(url);
    await this.#sleep(POLL_BESIDE_STREAM_MS);
    // A stream that fails at once must not make the caller spin.
    if (!this.#stream) await this.#sleep(POLL_MS);
    this.#hasNews = false;
  }

  close(): void {
    this.#hasNews = true;
    this.#stream?.abort();
    this.#wake?.();
  }

  async #sleep(milliseconds: number): Promise<void> {
    if (this.#hasNews) return;
    let timer;
    await new Promise<void>((resolve) => (timer = setTimeout((this.#wake = resolve), milliseconds)));
    clearTimeout(timer);
  }

  async #listen(url: string): Promise<void> {
    const stream = (this.#stream = new AbortController());
    const abortLater = () => setTimeout(() => stream.abort(), SILENCE_MS);
    let silence = abortLater();
    try {
      const { ok, body } = await fetch(url, { signal: stream.signal });
      const reader = ok ? body?.getReader() : undefined;
      for (let chunk; (chunk = (await reader?.read())?.value);) {
        clearTimeout(silence);
        silence = abortLater();
        // Only an event has JSON. The other lines are comments.
        if (!chunk.includes("{".charCodeAt(0))) continue;
        this.#hasNews = true;
        this.#wake?.();
      }
    } catch {
      // The next wait opens another.
    }
    clearTimeout(silence);
    stream.abort();
    this.#stream = undefined;
    this.#wake?.();
  }
}
