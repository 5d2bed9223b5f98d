// Sends each request to a worker: one for all that is quick, and one for each kind of long question.

import type { Transport } from "../shared/api";
import type { ToWorker } from "./messages";
import { Queue } from "./queue";

const LONG = /^forecast$|\/(odds|sheet|sweep|tests)$/;

export class Workers {
  /** By the name of the request. */
  readonly long = new Map<string, Queue>();
  private readonly main: Queue;
  private readonly address: string;

  constructor(
    private readonly module: WebAssembly.Module,
    script: string,
  ) {
    this.address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    this.main = this.queue("main");
  }

  private queue(name: string): Queue {
    return new Queue(() => {
      const worker = new Worker(this.address, { name });
      worker.postMessage({ module: this.module } satisfies ToWorker);
      return worker;
    });
  }

  readonly transport: Transport = (name, body, superseded) => {
    if (!LONG.test(name)) return this.main.run({ do: "answer", name, body, isLong: false });
    const queue = this.long.get(name) ?? this.queue(name);
    this.long.set(name, queue);
    return queue.run({ do: "answer", name, body, isLong: true }, superseded);
  };

  /** Gives false if the very same file is here already. */
  add(name: string, bytes: Uint8Array, replace: boolean): Promise<boolean> {
    return this.main.run({ do: "add", name, bytes, replace }) as Promise<boolean>;
  }
}
