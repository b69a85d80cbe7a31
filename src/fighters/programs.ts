import type { Fighter } from './fighter.ts';

/** A first word that can only be a command's name: no assignment, expansion or function definition. */
const PLAIN_WORD = /^\s*([\w./+-]+)(?:\s*$|\s+(?![\s(]))/;

export function command(script: string, preamble = ''): Fighter {
  const word = PLAIN_WORD.exec(script)?.[1];
  // Checked before the bell, where a typo is a failed launch. After it, `exit 127` is just a loss.
  const check = word && `command -v -- ${word} >/dev/null || { echo '${word}: no such command in the arena'; false; }`;
  return program('cmd', preamble + script, { command: script }, check);
}

/** Runs the scenario's own solution, which the battle mounts for it. */
export function oracle(): Fighter {
  return program('oracle', '/solution/solve.sh');
}

/** Finishes at once, except in a duel, where that would put it out. */
export function idle(): Fighter {
  return program('idle', '[ "$BATTLE_MODE" != duel ] || exec sleep infinity');
}

function program(kind: string, script: string, settings = {}, check?: string): Fighter {
  const argv = ['/bin/bash', '-c', script];
  return { kind, version: null, model: null, settings, files: {}, program: { argv, mounts: [], env: {}, check } };
}
