// Starting a variant, or choosing a file to open.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ask } from "../shared/api";
import { platform } from "../shared/platform";
import type { Ruleset } from "../shared/service";
import { Prose, Trouble } from "../shared/trouble";
import { type Draft, keptIn } from "./draft";
import { addressOf, checkNoDraft, FileRow } from "./files";
import { presetForm } from "./form";
import { useAttempt, useLatest } from "./latest";

export { addressOf };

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
  const { data: folder } = useLatest("workshop/folder", {});
  const parts = useLatest("workshop/parts", from.rules ? { name: from.rules } : undefined);
  const { attempt, error } = useAttempt();
  const start = (event: Event) => {
    event.preventDefault();
    attempt(async () => {
      const file = await ask("workshop/start", { name, from });
      checkNoDraft(file.folder, file.name);
      presetForm(file.name);
      onStart({ ...file, known: null });
    });
  };
  const toggle = (part: string) =>
    setFrom({ ...from, with: from.with.includes(part) ? from.with.filter((it) => it !== part) : [...from.with, part] });
  const saved = rulesets.map((it) => it.name).filter((it) => /\.rule$/i.test(it));
  const files = folder === undefined ? [] : [...new Set([...keptIn(folder).map((it) => it.name), ...saved])].sort();
  return (
    <main class="shelf">
      <h1 class="unseen">Workshop</h1>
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
        <ul class="stack own-files">
          {files.map((file) => (
            <FileRow key={file} folder={folder ?? ""} name={file} isSaved={saved.includes(file)} />
          ))}
        </ul>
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
