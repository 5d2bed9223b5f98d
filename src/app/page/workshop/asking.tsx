// What is asked of a roll, as choices.

import type { JSX } from "preact";
import type { AimKind, AskingOffer, OddsRequest } from "../shared/service";
import { Choice, options, Typed } from "./controls";

export interface Asking {
  kind: AimKind | "";
  condition: string;
  days: string;
  given: string;
  times: string;
  inCampaign: boolean;
  actor: string;
}

export const USUAL: Asking = { kind: "", condition: "", days: "", given: "", times: "1", inCampaign: false, actor: "" };

const KINDS: Record<AimKind, string> = {
  anyone: "Does anyone have…",
  how_many: "How many have…",
  everyone: "Does everyone have…",
  ends: "How long until it ends",
  ends_for_all: "How long until nobody has it",
};
const TIMES = Array.from({ length: 20 }, (_, index) => String(index + 1));
const DAYS = "365";

export const isOfParty = ({ kind }: Asking): boolean => kind !== "" && kind !== "ends";
export const isOfTime = ({ kind }: Asking): boolean => kind === "ends" || kind === "ends_for_all";

/** The choices that are still on offer. They may have been made for another check, text or campaign. */
export function settled(asking: Asking, offer?: AskingOffer): Asking {
  const { conditions = [], party = [] } = offer ?? {};
  const condition = conditions.includes(asking.condition) ? asking.condition : "";
  const actor = party.includes(asking.actor) ? asking.actor : (party[0] ?? "");
  const given = offer?.tests.some(([, test]) => test === asking.given) ? asking.given : "";
  const inCampaign = asking.inCampaign && actor !== "";
  return { ...asking, kind: conditions.length ? asking.kind : "", condition, actor, given, inCampaign };
}

export function requestOf(asking: Asking): Pick<OddsRequest, "aim" | "given" | "times" | "in_campaign"> {
  const { kind, condition, days, given, times, inCampaign } = asking;
  const aim = kind && condition ? { kind, condition, within: `${days.trim() || DAYS} days` } : undefined;
  return { aim, given, times: Number(times), in_campaign: inCampaign };
}

export function Choices(props: {
  asking: Asking;
  offer: AskingOffer;
  onChange: (asking: Asking) => void;
}): JSX.Element {
  const { asking, offer, onChange } = props;
  const bind = (key: Exclude<keyof Asking, "inCampaign">) => ({
    value: asking[key],
    onChange: (value: string) => onChange({ ...asking, [key]: value }),
  });
  const labelled = (value: string, words: string) => (
    <option key={value} value={value}>
      {words}
    </option>
  );
  return (
    <div class="row fields asking">
      <Choice label="Question" {...bind("kind")}>
        <option value="">What happens</option>
        {offer.conditions.length > 0 && Object.entries(KINDS).map(([kind, words]) => labelled(kind, words))}
      </Choice>
      {asking.kind && (
        <Choice label="Condition" {...bind("condition")}>
          {!asking.condition && <option value="">…</option>}
          {options(offer.conditions)}
        </Choice>
      )}
      {isOfTime(asking) && <Typed label="Within days" hint={DAYS} {...bind("days")} />}
      <Choice label="Given" {...bind("given")}>
        <option value="">anything</option>
        {offer.tests.map(([words, test]) => labelled(test, words))}
      </Choice>
      <Choice label="Times" {...bind("times")}>
        {options(TIMES)}
      </Choice>
      {offer.party.length > 0 && (
        <label class="row">
          <input
            type="checkbox"
            checked={asking.inCampaign}
            onChange={() => onChange({ ...asking, inCampaign: !asking.inCampaign })}
          />
          The campaign's party
        </label>
      )}
      {asking.inCampaign && (
        <Choice label="Who acts" {...bind("actor")}>
          {options(offer.party)}
        </Choice>
      )}
    </div>
  );
}
