// Sends each request to a worker: one for all that is quick, and one for each kind of long question.

import { Refusal, type Transport } from "../shared/api";
import type { Job, ToWorker } from "./messages";
import { Queue } from "./queue";

const LONG = /^forecast$|\/(odds|sheet|sweep|tests)$/;
/** After an edit these wait a moment for the odds, which the GM is watching, so as not to compete for a processor. */
const AFTER_THE_ODDS = /^workshop\/(tests|sweep|graph|inputs)$/;
const HEAD_START_MILLISECONDS = 100;

const pause = (milliseconds: number) => new Promise((resume) => setTimeout(resume, milliseconds));

export class Workers {
  /** By the name of the request. */
  readonly long = new Map<string, Queue>();
  private readonly main: Queue;
  private readonly address: string;
  private odds?: Promise<unknown>;
  private isWarm = false;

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

  readonly transport: Transport = async (name, body, superseded) => {
    if (AFTER_THE_ODDS.test(name)) {
      // The odds may be asked for later in the same render.
      await pause(0);
      await Promise.race([this.odds, pause(HEAD_START_MILLISECONDS)]);
    }
    const answer = this.send(name, body, superseded);
    if (name === "workshop/odds") this.odds = Promise.allSettled([answer]).then(() => pause(0));
    if (name === "screen") answer.then(this.warmUp, () => {});
    if (name !== "choices") return answer;
    // One file that is nested too deeply to parse must not hide the others.
    return answer.catch((error: unknown) => {
      if (!(error instanceof Refusal && error.kind === "rules")) throw error;
      return this.once(name, { do: "answer", name, body, isLong: true, namesOnly: true });
    });
  };

  /** Once, when there is a `screen` to give commands at. */
  private readonly warmUp = async (screen: unknown) => {
    if (this.isWarm || !screen) return;
    this.isWarm = true;
    await this.once("warm-up", { do: "warm up" }).catch(console.error);
  };

  /** Runs a job in a worker that does nothing else. */
  private once(name: string, job: Job): Promise<unknown> {
    const spare = this.queue(name);
    return spare.run(job).finally(() => spare.cancel());
  }

  private readonly send: Transport = (name, body, superseded) => {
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
