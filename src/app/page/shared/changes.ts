// News that files have been added, replaced or deleted behind a component's back.

import { useEffect, useState } from "preact/hooks";

const EVENT = "dreadrule-files-changed";

export function announceFileChange(): void {
  dispatchEvent(new Event(EVENT));
}

/** A number that grows with each announcement. */
export function useFileChanges(): number {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const grow = () => setCount((old) => old + 1);
    addEventListener(EVENT, grow);
    return () => removeEventListener(EVENT, grow);
  }, []);
  return count;
}
