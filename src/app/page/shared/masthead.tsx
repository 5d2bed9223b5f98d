// The bar across the top of the GM's pages.

import type { ComponentChildren, JSX } from "preact";

type Page = "table" | "workshop";

export function Masthead({ current, children }: { current: Page; children?: ComponentChildren }): JSX.Element {
  return (
    <header class="masthead">
      <span class="brand">dreadrule</span>
      <nav aria-label="Pages">
        <a href="/" aria-current={current === "table" ? "page" : undefined}>
          Table
        </a>
        <a href="/workshop" aria-current={current === "workshop" ? "page" : undefined}>
          Workshop
        </a>
        <a href="/players" target="players">
          Players' view
        </a>
      </nav>
      {children}
    </header>
  );
}
