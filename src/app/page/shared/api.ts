// Requests to the server.

/** A mistake, as the command line's JSON has it. */
export interface Problem {
  severity: "error" | "warning";
  message: string;
  help: string | null;
  file: string | null;
  line: number | null;
  column: number | null;
}

/** A request that the server refused, or that never reached it. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly problems: Problem[] = [],
  ) {
    super(message);
  }
}

export async function ask<Answer>(name: string, body: object = {}, signal?: AbortSignal): Promise<Answer> {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal,
  };
  const response = await fetch(`/api/${name}`, request).catch((error: unknown) => {
    throw signal?.aborted ? error : new Refusal("dreadrule does not answer. Is `dreadrule serve` still running?");
  });
  if (response.ok) return (await response.json()) as Answer;
  const failure = (await response.json().catch(() => ({}))) as { error?: string; problems?: Problem[] };
  throw new Refusal(failure.error ?? `The request failed (${response.status})`, failure.problems);
}
