// The bar across the top of the GM's pages.

import type { ComponentChildren, JSX } from "preact";
import { addressOfPage, platform } from "./platform";

type Page = "table" | "workshop";

export function Masthead({ current, children }: { current: Page; children?: ComponentChildren }): JSX.Element {
  const Tools = platform.standalone?.Tools;
  return (
    <header class="masthead">
      <span class="brand">dreadrule</span>
      <nav aria-label="Pages">
        <a href={addressOfPage("table")} aria-current={current === "table" ? "page" : undefined}>
          Table
        </a>
        <a href={addressOfPage("workshop")} aria-current={current === "workshop" ? "page" : undefined}>
          Workshop
        </a>
        <a href={addressOfPage("players")} target="players">
          Players' view
        </a>
      </nav>
      {children}
      {Tools && <Tools />}
    </header>
  );
}
