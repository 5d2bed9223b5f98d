// The question that is put to the rules, and the panels that answer it.

import type { JSX } from "preact";
import type { Edited } from "../shared/service";
import { Choices, isOfParty, requestOf, settled } from "./asking";
import { Characters } from "./characters";
import { useUsualCondition } from "./condition";
import { Choice, options, suits, Typed, ValueInput } from "./controls";
import { useForm } from "./form";
import { Graph } from "./graph";
import { useLatest } from "./latest";
import { Odds } from "./odds";
import { useRulesets } from "./shelf";
import { Sweep } from "./sweep";
import { Tests } from "./tests";

const JUMPS = { Odds: "Question", Sweep: "Sweep", Tests: "Tests", Graph: "Decision graph" };
const jump = (panel: string) => document.querySelector(`section[aria-label="${panel}"]`)?.scrollIntoView();

export function Trials({ file, onVisit }: { file: Edited; onVisit: (line: number) => void }): JSX.Element {
  const [kept, change] = useForm(file.name);
  const { what, values: given, characters: added, of, asking: chosen } = kept;
  const { rulesets } = useRulesets();
  const against = rulesets.some((it) => it.name === kept.against) ? kept.against : "";
  const {
    data: own,
    isWaiting,
    error,
  } = useLatest("workshop/inputs", { ...file, what, values: {}, characters: added });
  const asking = settled(chosen, own?.offer);
  const party = [...new Set([asking.actor, ...(own?.offer.party ?? [])])];
  const characters = asking.inCampaign ? party.map((name) => ({ name, npc: false, values: {} })) : added;
  // A value that is a character is chosen among those who are there.
  const ofParty = useLatest(
    "workshop/inputs",
    asking.inCampaign ? { ...file, what, values: {}, characters } : undefined,
  );
  const form = (asking.inCampaign && ofParty.data) || own;
  const inputs = form?.inputs ?? [];
  const isKept = ([name, value]: [string, string]) => inputs.every((it) => it.name !== name || suits(it, value));
  const values = Object.fromEntries(Object.entries(given).filter(isKept));
  const call = { ...file, what, values, characters };
  const question = { ...call, ...requestOf(asking), of, against };
  const conditions = isWaiting || error ? undefined : own?.offer.conditions;
  useUsualCondition(question, asking, conditions, (condition) => change({ asking: { ...chosen, condition } }));
  // Another check gives other conditions.
  const setWhat = (what: string) => change({ what, asking: { ...chosen, condition: "" } });
  return (
    <div class="trials">
      <nav class="jumps" aria-label="Panels">
        {Object.entries(JUMPS).map(([label, panel]) => (
          <button type="button" key={label} onClick={() => jump(panel)}>
            {label}
          </button>
        ))}
      </nav>
      <section class="panel stack" aria-label="Question">
        <div class="row fields subject">
          <Choice label="Check" value={form?.what ?? what} onChange={setWhat}>
            {Object.entries(form?.callables ?? {}).map(([kind, names]) => (
              <optgroup key={kind} label={kind}>
                {options(names)}
              </optgroup>
            ))}
          </Choice>
          {!asking.kind && (
            <Typed label="What to count" value={of} onChange={(of) => change({ of })} hint="everything" list="counts" />
          )}
          <datalist id="counts">{options(form?.counts ?? [])}</datalist>
          <Choice label="Original" value={against} onChange={(against) => change({ against })}>
            <option value="">{asking.inCampaign ? "the campaign's" : "what it uses"}</option>
            {options(rulesets.map((it) => it.name))}
          </Choice>
        </div>
        <div class="row fields">
          {inputs.map((input) => (
            <ValueInput key={input.name} input={input} values={given} onChange={(values) => change({ values })} />
          ))}
        </div>
        {form && <Choices asking={asking} offer={form.offer} onChange={(asking) => change({ asking })} />}
        {form && !asking.inCampaign && (
          <Characters
            offer={form.characters}
            given={added}
            isOfParty={isOfParty(asking)}
            onChange={(characters) => change({ characters })}
          />
        )}
      </section>
      <Odds question={question} />
      <Sweep key={form?.what} question={question} inputs={inputs} />
      <Tests file={file} onVisit={onVisit} />
      <Graph call={call} />
    </div>
  );
}
