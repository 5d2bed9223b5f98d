// The condition that a question starts on.

import { useEffect } from "preact/hooks";
import { ask, Refusal } from "../shared/api";
import type { OddsRequest } from "../shared/service";
import { type Asking, isOfTime, requestOf } from "./asking";

/**
 * The first that the roll can give with these values, and that ends if a time is asked for.
 * Only the odds can tell: a rule may give a condition for some values and not for others.
 */
async function firstTelling(question: OddsRequest, asking: Asking, conditions: string[], signal: AbortSignal) {
  const kind = isOfTime(asking) ? "ends" : "how_many";
  for (const condition of conditions) {
    signal.throwIfAborted();
    try {
      const { groups } = await ask(
        "workshop/odds",
        { ...question, ...requestOf({ ...asking, kind, condition }) },
        signal,
      );
      if (groups[0]?.mean?.numbers[1]) return condition;
    } catch (error) {
      // The odds panel then says what is wrong, or too large.
      if (error instanceof Refusal) return condition;
      throw error;
    }
  }
  return conditions[0];
}

/** While a question lacks its condition, finds one among the `conditions` and has it chosen. */
export function useUsualCondition(
  question: OddsRequest,
  asking: Asking,
  conditions: string[] | undefined,
  choose: (condition: string) => void,
): void {
  const key = asking.kind && !asking.condition && conditions && JSON.stringify([question, asking, conditions]);
  useEffect(() => {
    if (!key || !conditions) return;
    const search = new AbortController();
    firstTelling(question, asking, conditions, search.signal)
      .catch(() => conditions[0])
      .then((found) => found && !search.signal.aborted && choose(found));
    return () => search.abort();
  }, [key]);
}
