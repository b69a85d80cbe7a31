/** The user's own mistake, or a machine that cannot run a battle: one message, no stack trace, exit status 2. */
export class InputError extends Error {}

/** The part of a system error that a person can use: "no such file or directory". */
export function causeOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
}
