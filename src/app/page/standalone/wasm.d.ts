// The part of target/wasm/dreadrule.js that the page uses, so that checking the page needs no WebAssembly build.

declare module "dreadrule-wasm" {
  export function initSync(from: { module: WebAssembly.Module }): unknown;

  /** Each `string` that a method gives is an `Outcome` as JSON. */
  export class Host {
    constructor(freshSeed: () => bigint, progress: (done: number, total: number) => void);
    putFile(name: string, bytes: Uint8Array): void;
    removeFile(name: string): void;
    checkFile(name: string, bytes: Uint8Array): string;
    open(name: string | undefined): string;
    campaignUse(name: string, body: string): "needed" | "optional" | "unused";
    answer(name: string, body: string): string;
    takeChanges(): import("./store").Change[];
  }
}

declare module "*.css" {
  const text: string;
  export default text;
}
