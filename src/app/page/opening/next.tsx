// From some rules to a campaign or a variant, in one click.

import type { ComponentChildren, JSX } from "preact";
import { ask } from "../shared/api";
import { addressOfPage } from "../shared/platform";
import type { TrialCharacter } from "../shared/service";
import { Trouble } from "../shared/trouble";
import { type Draft, tabsCampaign } from "../table/kept";
import { presetRoll } from "../table/rolling";
import { keep, unsavedNames } from "../workshop/draft";
import { presetForm } from "../workshop/form";
import { useAttempt } from "../workshop/latest";
import { addressOf } from "../workshop/shelf";

const whole = (rules: string) => ({ rules, with: [], without: [] });
const freeNames = (name: string) => ask("opening/names", { name, unsaved: unsavedNames() });

/** The roll that the opening shows. */
export const tried: { roll?: { rules: string; what: string; values: Draft; characters: TrialCharacter[] } } = {};

/** Starts a campaign, under a free name if it is given none, and makes it the open one. */
export async function startCampaign(rules: string, name?: string): Promise<void> {
  const campaign = await ask("choose", { name: name ?? (await freeNames(rules)).campaign, rules: whole(rules) });
  tabsCampaign.set(campaign);
  if (tried.roll?.rules === rules) presetRoll(campaign, tried.roll.what, tried.roll.values);
}

export function NextSteps(props: {
  rules: string;
  opened: () => Promise<void>;
  children: ComponentChildren;
}): JSX.Element {
  const { attempt, error } = useAttempt();
  const campaign = async () => {
    await startCampaign(props.rules);
    await props.opened();
  };
  const variant = async () => {
    const file = await ask("workshop/start", {
      name: (await freeNames(props.rules)).variant,
      from: whole(props.rules),
    });
    // The workshop is another page, so the text must be kept somewhere on the way.
    if (!keep({ ...file, known: null })) await ask("workshop/save", { ...file, known: null });
    const { rules, ...form } = tried.roll ?? {};
    presetForm(file.name, rules === props.rules ? form : undefined);
    location.assign(addressOfPage("workshop") + addressOf(file.name));
  };
  return (
    <section class="panel row next">
      <p role="status">{props.children}</p>
      <button type="button" onClick={() => attempt(campaign)}>
        Start a campaign on these rules
      </button>
      <button type="button" onClick={() => attempt(variant)}>
        Make a variant
      </button>
      <Trouble error={error} />
    </section>
  );
}
