// The long questions that are taking a while, each with a way to cancel it.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Progress, Queue } from "./queue";

const SHOWN_AFTER_MILLISECONDS = 600;
const REDRAW_MILLISECONDS = 200;

const LABELS: Record<string, string> = {
  "opening/sheet": "Laying out the tables",
  "workshop/sweep": "Working out the sweep",
  "workshop/tests": "Running the tests",
};

export function SlowQuestions({ queues }: { queues: Map<string, Queue> }): JSX.Element {
  const [slow, setSlow] = useState<(Progress & { name: string })[]>([]);
  useEffect(() => {
    const look = () => {
      const found: typeof slow = [];
      for (const [name, { progress }] of queues) {
        if (progress && performance.now() - progress.startedAt > SHOWN_AFTER_MILLISECONDS) {
          found.push({ ...progress, name });
        }
      }
      setSlow((old) => (old.length || found.length ? found : old));
    };
    const timer = setInterval(look, REDRAW_MILLISECONDS);
    return () => clearInterval(timer);
  }, [queues]);
  return (
    <div class="slow">
      {slow.map(({ name, done, total }) => {
        const label = LABELS[name] ?? "Working out the odds";
        return (
          <section key={name} class="panel row" aria-label={label}>
            <span>{label}</span>
            {total ? <progress key="known" aria-label={label} value={done / total} /> : <progress aria-label={label} />}
            <button type="button" onClick={() => queues.get(name)?.cancel()}>
              Cancel
            </button>
          </section>
        );
      })}
    </div>
  );
}
