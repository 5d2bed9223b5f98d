// Gives jobs to one worker in turn, and replaces the worker when it crashes or its job is cancelled.

import { Refusal } from "../shared/api";
import type { FromWorker, Job } from "./messages";

/** A superseded job that ends within this time is left to, since a new worker costs about as much. */
const GRACE_MILLISECONDS = 150;

interface Task {
  job: Job;
  resolve: (response: unknown) => void;
  reject: (refusal: Refusal) => void;
  superseded?: AbortSignal;
}

export interface Progress {
  startedAt: number;
  done: number;
  /** 0 if it is not known. */
  total: number;
}

const OWN_FAULT = {
  kind: "internal",
  error: "dreadrule has met a fault of its own. What the log shows is saved.",
} as const;
const cancelled = () => new Refusal("Cancelled.");

export class Queue {
  /** How far the running job has come. */
  progress?: Progress;
  private worker?: Worker;
  private running?: Task;
  private readonly waiting: Task[] = [];

  constructor(private readonly spawn: () => Worker) {}

  run(job: Job, superseded?: AbortSignal): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const task = { job, resolve, reject, superseded };
      superseded?.addEventListener("abort", () => {
        const spent = performance.now() - (this.progress?.startedAt ?? 0);
        setTimeout(() => this.running === task && this.cancel(), GRACE_MILLISECONDS - spent);
      });
      this.waiting.push(task);
      this.next();
    });
  }

  /** Ends the worker, and the job that it is running. */
  cancel(): void {
    this.stop(cancelled());
  }

  private next(): void {
    while (!this.running) {
      const task = this.waiting.shift();
      if (!task) return;
      if (task.superseded?.aborted) {
        task.reject(cancelled());
        continue;
      }
      this.running = task;
      this.progress = { startedAt: performance.now(), done: 0, total: 0 };
      this.worker ??= this.listenTo(this.spawn());
      this.worker.postMessage(task.job);
    }
  }

  private listenTo(worker: Worker): Worker {
    const receive = (message: FromWorker) => {
      if (worker !== this.worker) return;
      if ("crashed" in message) {
        if (!message.refusal) console.error(message.crashed);
        const { error, kind } = message.refusal ?? OWN_FAULT;
        this.stop(new Refusal(error, kind));
      } else if ("done" in message) {
        if (this.progress) Object.assign(this.progress, message);
      } else if ("ok" in message) {
        this.finish()?.resolve(message.ok);
      } else {
        const { error, kind, problems } = message.failure;
        this.finish()?.reject(new Refusal(error, kind, problems));
      }
    };
    worker.onmessage = ({ data }) => receive(data);
    worker.onerror = (event) => {
      event.preventDefault();
      receive({ crashed: event.message });
    };
    return worker;
  }

  private stop(reason: Refusal): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.finish()?.reject(reason);
  }

  private finish(): Task | undefined {
    const task = this.running;
    this.running = this.progress = undefined;
    this.next();
    return task;
  }
}
