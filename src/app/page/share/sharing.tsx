// Sharing the file that is being edited, and telling how a friend opens it.

import type { JSX } from "preact";
import { ask } from "../shared/api";
import { download, platform } from "../shared/platform";
import type { Edited } from "../shared/service";
import { linkWith, pageWith } from "./parcel";

export interface Sent {
  /** The rule files that went. */
  files: string[];
  /** The copy of the page that holds them. */
  page?: string;
  /** On a hosted page: the link, or `null` if the rules are too long for one. */
  link?: string | null;
}

/** Downloads a copy of the one-file page with the rules inside; under `serve`, the rule files. */
export async function share(file: Edited): Promise<Sent> {
  const rules = await ask("opening/share", file);
  const files = rules.files.map(({ name }) => name);
  if (!platform.standalone) {
    for (const { name, text } of rules.files) download(name, text);
    return { files };
  }
  const page = `${files[0]?.replace(/\.rule$/i, "")}.html`;
  download(page, pageWith(platform.standalone.source(), rules));
  return { files, page, link: location.protocol.startsWith("http") ? await linkWith(rules) : undefined };
}

export function HowToOpen({ files, page, link }: Sent): JSX.Element {
  const names = <b>{files.join(", ")}</b>;
  if (!page) {
    return (
      <p>
        Your downloads now have {names}. A friend drops {files.length > 1 ? "them" : "it"} on{" "}
        <code>dreadrule.html</code>, or runs <code>dreadrule serve</code> in the same folder, and chooses{" "}
        <b>{files[0]}</b> under Rules.
      </p>
    );
  }
  return (
    <>
      <p>
        Your downloads now have <b>{page}</b>. Send it to a friend, who opens it in a browser to roll, see the odds and
        read the tables. It holds {names}, and none of your campaigns or other files.
      </p>
      {link === null && <p>These rules are too long for a link, so send the file.</p>}
      {link && (
        <label class="field">
          <span>Or send this link</span>
          <input readOnly value={link} onFocus={(event) => event.currentTarget.select()} />
        </label>
      )}
    </>
  );
}
