import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { NO_USAGE } from '../../src/model/state.ts';
import { Ledger } from '../../src/series/ledger.ts';

const named = (name) => ({ name, fingerprint: '' });

/** A series that exists only in memory. `scenarios` is a count or a list of names. */
export function ledgerOf({ fighters = ['a', 'b'], scenarios = 1, ...rest }) {
  const names = Array.isArray(scenarios) ? scenarios : Array.from({ length: scenarios }, (_, index) => `s${index}`);
  return new Ledger({
    format: 1,
    id: 'id',
    scenarios: names.map(named),
    fighters: fighters.map((name) => ({ ...named(name), kind: 'cmd', version: null, model: null, scripted: false })),
    conditions: {},
    rounds: 5,
    retries: 0,
    sequential: false,
    ...rest,
  });
}

/** `winner` is a name, null for a draw, or 'void'. */
export function attemptOf(fixture, winner, entry = {}) {
  const outcome = winner === null ? 'draw' : winner === 'void' ? 'void' : 'win';
  const fighter = (name) => ({ name, score: Number(name === winner), baseline: 0, seconds: 10, usage: NO_USAGE });
  return {
    fixture,
    record: fixture.id,
    outcome,
    winner: outcome === 'win' ? winner : null,
    reason: 'reason',
    wasted: NO_USAGE,
    fighters: fixture.seats.map((name) => ({ ...fighter(name), ...entry })),
  };
}

export function played(design, winnerOf, entry) {
  const ledger = ledgerOf(design);
  ledger.fixtures.forEach((fixture, index) => ledger.add(attemptOf(fixture, winnerOf(fixture, index), entry)));
  return ledger;
}

/** The files of a scenario that `touch done` solves, below `prefix`. */
export function touchScenario(prefix = 'task') {
  return {
    [`${prefix}/instruction.md`]: 'Make a file named done.',
    [`${prefix}/tests/test.sh`]: '#!/bin/sh\n[ -e done ]; echo $((1 - $?)) > /logs/verifier/reward.txt\n',
  };
}

export const SOLVER_AND_IDLER = ['-f', 'a=cmd:touch done', '-f', 'idle'];

/** The records in `battles` or `aside`. */
export function recordsIn(out, part) {
  return existsSync(join(out, part)) ? readdirSync(join(out, part)).sort() : [];
}

export function verdictsIn(out) {
  return recordsIn(out, 'battles').filter((id) => existsSync(join(out, 'battles', id, 'result.json')));
}

export async function reportOf(user, out) {
  return JSON.parse((await user.ptybout(['report', out, '--json'])).stdout);
}

/** Starts ptybout, and gathers what it prints in `output`. It is killed when the test ends. */
export function launch(user, args, onTestFinished, options) {
  const child = user.ptybout(args, options);
  const launched = { child, output: '' };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (launched.output += chunk));
  onTestFinished(() => child.kill('SIGKILL'));
  return launched;
}

/** A program that asks its model once. It starts far sooner than an agent does. */
export function asker(user, steps, then = 'touch done') {
  const body = JSON.stringify({ model: 'm', max_tokens: 9, messages: [], tools: [{ name: 'Bash' }] });
  const command = `curl -s --noproxy '*' $ANTHROPIC_BASE_URL/v1/messages -d '${body}' | tee reply; ${then}`;
  return user.fighter('asker', `api = "messages"\ncommand = ${JSON.stringify(command)}`, steps);
}
