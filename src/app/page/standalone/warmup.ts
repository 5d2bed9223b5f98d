// Browsers compile each WebAssembly function at its first call, and workers share the result.
// So a spare worker plays a few commands in memory, and the GM's first command need not wait for the compiler.

import type { Host } from "dreadrule-wasm";

const campaign = "practice.campaign";
const LINES = ["add A", "add B", "roll fear A B dc=30", "roll horror A B dc=30", "wait 1 day", "undo"];

export function warmUp(host: Host): void {
  const ask = (name: string, body: object) => {
    const outcome = JSON.parse(host.answer(name, JSON.stringify(body)));
    if ("failure" in outcome) throw new Error(outcome.failure.error);
    host.takeChanges();
  };
  ask("choose", { name: campaign, rules: { rules: "ravenloft", with: [], without: [] } });
  for (const line of LINES) ask("command", { campaign, line, id: line, brief: true });
  ask("screen", { last: LINES.length });
}
