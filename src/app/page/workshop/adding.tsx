// Text to add: a declaration of the original, or imported tables.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Edited, Imported, Overridable, Upload } from "../shared/service";
import { Prose, Trouble } from "../shared/trouble";
import { Following, useLatest } from "./latest";

interface OverridesProps {
  file: Edited;
  /** Those to list; all if it is missing. */
  kinds?: string[];
  onAdd: (text: string, name: string) => void;
  onVisit: (line: number, name: string) => void;
}

export function Overrides({ file, kinds, onAdd, onVisit }: OverridesProps): JSX.Element {
  const [sought, setSought] = useState("");
  const latest = useLatest("workshop/overrides", file);
  const lines = file.text.split("\n");
  const item = ({ name, kind, description, text }: Overridable) => {
    // Names hold only letters, digits and underscores.
    const heading = new RegExp(`^\\s*override\\s+${kind}\\s+${name}(?![\\p{L}\\p{N}_])`, "iu");
    const line = lines.findIndex((it) => heading.test(it));
    return (
      <button
        type="button"
        key={`${kind} ${name}`}
        onClick={() => (line < 0 ? onAdd(text, name) : onVisit(line, name))}
      >
        <code>
          {kind} <b>{name}</b>
        </code>{" "}
        <span class="faint">
          <Prose text={line < 0 ? description : "Overridden here already. Go to it."} />
        </span>
      </button>
    );
  };
  const fits = (it: Overridable) =>
    (kinds?.includes(it.kind) ?? true) &&
    `${it.kind} ${it.name} ${it.description}`.toLowerCase().includes(sought.toLowerCase());
  return (
    <>
      <label class="field">
        <span>Find a declaration</span>
        <input type="search" value={sought} onInput={(event) => setSought(event.currentTarget.value)} />
      </label>
      <Following latest={latest}>
        {(all) => (
          <div class="originals">
            {all.filter(fits).map(item)}
            {!all.some(fits) && <p class="faint">The rules that this file uses have nothing like that.</p>}
          </div>
        )}
      </Following>
    </>
  );
}

/** The service takes no more than this in one request. */
const MOST_BYTES = 16 << 20;

async function uploads(files: File[]): Promise<Upload[]> {
  if (files.reduce((bytes, file) => bytes + file.size, 0) > MOST_BYTES) {
    throw new Error(`These files have more than ${MOST_BYTES >> 20} MiB. Take a few at a time.`);
  }
  const upload = (file: File) =>
    new Promise<Upload>((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve({ name: file.name, base64: String(reader.result).replace(/^.*,|^data:$/, "") });
      reader.onerror = () => reject(new Error(`${file.name} cannot be read. If it is a folder, take the files in it.`));
      reader.readAsDataURL(file);
    });
  return Promise.all(files.map(upload));
}

type ImporterProps = { file: Edited; chosen: File[]; onChoose: (files: File[]) => void; onAdd: (text: string) => void };

export function Importer({ file, chosen, onChoose, onAdd }: ImporterProps): JSX.Element {
  const [files, setFiles] = useState<Upload[]>([]);
  const [error, setError] = useState<unknown>();
  useEffect(() => {
    let isLatest = true;
    setFiles([]);
    setError(undefined);
    uploads(chosen).then(
      (read) => isLatest && setFiles(read),
      (problem: unknown) => isLatest && setError(problem),
    );
    return () => {
      isLatest = false;
    };
  }, [chosen]);
  const [text, setText] = useState("");
  const [name, setName] = useState("");
  const isGiven = chosen.length > 0 ? files.length > 0 : text.trim() !== "";
  const latest = useLatest("workshop/import", isGiven ? { name, text, files, into: file } : undefined);
  const preview = ({ text: rules, notes }: Imported) => (
    <div class="stack">
      <ul aria-label="Notes">
        {notes.map((note, index) => (
          <li key={index}>
            <b>
              {note.file ? `${note.file}${note.sheet ? ` [${note.sheet}]` : ""}, line` : "Line"} {note.line},{" "}
              {note.kind.replace("_", " ")}:
            </b>{" "}
            <Prose text={note.message} />
          </li>
        ))}
      </ul>
      <pre>{rules}</pre>
      <div class="row">
        <button
          type="button"
          class="primary"
          disabled={latest.isWaiting || !!latest.error}
          onClick={() => {
            onAdd(rules);
            setText("");
            onChoose([]);
          }}
        >
          Add to the file
        </button>
      </div>
    </div>
  );
  return (
    <>
      <label class="field">
        <span>Pasted text, from a PDF, a spreadsheet, Markdown, Foundry or Roll20</span>
        <textarea
          rows={7}
          value={text}
          onInput={(event) => {
            setText(event.currentTarget.value);
            if (chosen.length > 0) onChoose([]);
          }}
        />
      </label>
      <label class="field">
        <span>
          {chosen.length > 0
            ? `From ${chosen.map((it) => it.name).join(", ")}`
            : "Or files, which you can also drop on the workshop"}
        </span>
        <input
          type="file"
          multiple
          onChange={({ currentTarget: input }) => {
            onChoose([...(input.files ?? [])]);
            input.value = "";
          }}
        />
      </label>
      <label class="field">
        <span>Its name, in place of its title</span>
        <input value={name} onInput={(event) => setName(event.currentTarget.value)} />
      </label>
      <Trouble error={error} />
      {isGiven && <Following latest={latest}>{preview}</Following>}
    </>
  );
}
