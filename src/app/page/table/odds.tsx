// Each character's odds, before the roll.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { ask } from "../shared/api";
import { Prose } from "../shared/trouble";
import { spoken } from "./model";

interface Chart {
  character: string | null;
  figures: { bars?: { label: string; length: number; figures: string[] }[] }[];
}

/**
 * The odds of a roll, given as the words after `odds`, in one `version` of the campaign.
 * One question is out at a time, and only the latest waits behind it.
 */
export function useOdds(words: string[] | undefined, version: string) {
  const question = words && JSON.stringify([words, version]);
  const [answer, setAnswer] = useState<{ question?: string; charts?: Chart[]; error?: unknown }>({});
  const isAsking = useRef(false);
  useEffect(() => {
    if (!question || question === answer.question || isAsking.current) return;
    isAsking.current = true;
    const settle = (outcome: object) => {
      isAsking.current = false;
      setAnswer({ question, ...outcome });
    };
    ask<Chart[]>("forecast", { words: JSON.parse(question)[0] }).then(
      (charts) => settle({ charts }),
      (error: unknown) => settle({ error }),
    );
  }, [question, answer]);
  const isCurrent = question === answer.question;
  return { ...(isCurrent ? answer : {}), isPending: Boolean(question) && !isCurrent };
}

/** With a longer label, each outcome has a line of its own. */
const COLUMN_LETTERS = 24;

const barsOf = (chart?: Chart) => chart?.figures[0]?.bars ?? [];

export function Odds({ charts, name }: { charts?: Chart[]; name: string | null }): JSX.Element {
  const own = barsOf(charts?.find((chart) => chart.character === name));
  // An outcome that only others can get keeps its column, so that the rows line up.
  const widest = charts?.map(barsOf).sort((a, b) => b.length - a.length)[0] ?? [];
  const lined = widest.map(
    ({ label }) => own.find((bar) => bar.label === label) ?? { label, length: 0, figures: ["0%"] },
  );
  const bars = own.length && own.every((bar) => lined.includes(bar)) ? lined : own;
  const whole = bars.reduce((sum, bar) => sum + bar.length, 0);
  return (
    <ul
      class={bars.some((bar) => bar.label.length > COLUMN_LETTERS) ? "odds long" : "odds"}
      aria-label={name ? `Odds for ${name}` : "Odds"}
    >
      {bars.map((bar) => (
        <li key={bar.label} style={{ "--share": bar.length / whole }} title={bar.figures[1]}>
          <span>
            <Prose text={spoken(bar.label)} />
          </span>{" "}
          <b>{bar.figures[0]?.replace(/\.0+%/, "%")}</b>
        </li>
      ))}
    </ul>
  );
}
