import { InputError } from '../../input/error.ts';
import { DEFAULT_SPECS, type NamedFighter } from '../roster.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import type { Guards } from './guards.ts';

export const GUARDS = new Map<string, Guards>(Object.entries({ claude, codex }));

/** `what` is the feature that needs them, for the message. */
export function guardsOf({ kind, name }: NamedFighter, what: string): Guards {
  const guards = GUARDS.get(kind);
  if (guards) return guards;
  throw new InputError(
    `${what} works through an agent's hooks, and ${name} has none. Choose ${DEFAULT_SPECS.join(', ')} or a fighter file with \`agent\`.`,
  );
}
