// Starting a variant, or choosing a file to open.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ask } from "../shared/api";
import { platform } from "../shared/platform";
import type { Ruleset } from "../shared/service";
import { Prose, Trouble } from "../shared/trouble";
import { type Draft, forget, recall, unsavedNames } from "./draft";
import { useAttempt, useLatest } from "./latest";

export const addressOf = (file: string) => `#${new URLSearchParams({ file })}`;

export const firstSentence = (text: string) => text.split(/(?<=\.) /)[0] ?? "";

export function useRulesets() {
  const { data, error } = useLatest("choices", {});
  return { rulesets: data?.rulesets ?? [], error };
}

function Described({ name, description }: Ruleset): JSX.Element {
  return (
    <span>
      <b>{name}</b>{" "}
      <span class="faint">
        <Prose text={firstSentence(description ?? "")} />
      </span>
    </span>
  );
}

export function Shelf({ onStart }: { onStart: (draft: Draft) => void }): JSX.Element {
  const { rulesets, error: unlisted } = useRulesets();
  const [from, setFrom] = useState({ rules: "", with: [] as string[], without: [] });
  const [name, setName] = useState("");
  const [unsaved, setUnsaved] = useState(unsavedNames);
  const parts = useLatest("workshop/parts", from.rules ? { name: from.rules } : undefined);
  const { attempt, error } = useAttempt();
  const start = (event: Event) => {
    event.preventDefault();
    attempt(async () => {
      const file = await ask("workshop/start", { name, from });
      if (recall(file.name)) throw new Error(`\`${file.name}\` has unsaved text. Open it, or choose another name.`);
      onStart({ ...file, known: null });
    });
  };
  const toggle = (part: string) =>
    setFrom({ ...from, with: from.with.includes(part) ? from.with.filter((it) => it !== part) : [...from.with, part] });
  const discard = (file: string) => {
    if (confirm(`Throw away the unsaved text of ${file}?`)) forget(file);
    setUnsaved(unsavedNames());
  };
  const files = [...new Set([...unsaved, ...rulesets.map((it) => it.name).filter((it) => /\.rule$/i.test(it))])];
  return (
    <main class="shelf">
      <form class="panel stack" onSubmit={start}>
        <h2>Start a variant</h2>
        <Trouble error={unlisted} />
        <fieldset>
          <legend>Of these rules</legend>
          {rulesets.map((it) => (
            <label key={it.name}>
              <input
                type="radio"
                name="from"
                required
                onChange={() => setFrom({ ...from, rules: it.name, with: [] })}
              />
              <Described {...it} />
            </label>
          ))}
        </fieldset>
        {!parts.isWaiting && !parts.error && !!parts.data?.length && (
          <fieldset>
            <legend>With these parts</legend>
            {parts.data.map((it) => (
              <label key={it.name}>
                <input type="checkbox" checked={from.with.includes(it.name)} onChange={() => toggle(it.name)} />
                <Described {...it} />
              </label>
            ))}
          </fieldset>
        )}
        <div class="row fields">
          <label class="field">
            <span>Name of the variant</span>
            <input class="wide" required value={name} onInput={(event) => setName(event.currentTarget.value)} />
          </label>
          <button type="submit" class="primary">
            Start
          </button>
        </div>
        <Trouble error={error} />
      </form>
      <section class="panel stack">
        <h2>Open a file</h2>
        {files.length === 0 && <p class="faint">You have no rule files yet.</p>}
        {files.map((file) => (
          <div class="row" key={file}>
            <a href={addressOf(file)}>{file}</a>
            {unsaved.includes(file) && (
              <button type="button" onClick={() => discard(file)}>
                Discard unsaved text<span class="unseen"> of {file}</span>
              </button>
            )}
          </div>
        ))}
        {/* The one file has them under Files. */}
        {!platform.standalone && (
          <a class="faint" href="/licences.txt">
            Licences
          </a>
        )}
      </section>
    </main>
  );
}
