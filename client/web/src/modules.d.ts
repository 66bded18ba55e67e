/** Where the bundler put the workers' scripts. */
declare const FATE_WORKER_URL: string;
declare const FORECAST_WORKER_URL: string;
declare const SEARCH_WORKER_URL: string;

declare module "gifenc" {
  export function GIFEncoder(): {
    writeFrame(
      pixels: Uint8Array,
      width: number,
      height: number,
      options: { palette: number[][]; delay: number },
    ): void;
    finish(): void;
    bytes(): Uint8Array<ArrayBuffer>;
  };
}
