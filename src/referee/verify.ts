import { runJob } from '../arena/job.ts';
import type { Venue } from '../arena/venue.ts';
import type { Hosts } from '../gateway/hosts.ts';
import type { Place } from '../model/arena.ts';
import type { VerifierEvent } from '../model/events.ts';
import { describeRefusal } from '../model/format.ts';
import type { Verifier } from '../scenario/scenario.ts';
import { readReward, type Score } from './reward.ts';
import { Tally } from './tally.ts';

const MAX_LOG_BYTES = 16 * 2 ** 20;
const REPORT_MS = 200;
const NOT_FOUND = 127;

export interface Trial {
  /** Its tests, if it has any, are already in the venue. */
  verifier: Verifier;
  seconds: number;
  who: Pick<VerifierEvent, 'subject' | 'baseline'>;
  /** The verifier may change what is there. */
  place: Place;
  env: Record<string, string>;
  home: string;
  hosts: Hosts;
  signal: AbortSignal;
  emit: (event: VerifierEvent) => void;
  log: (chunk: Buffer | string) => void;
}

/** Runs the verifier in a fresh arena, the only place where the tests and the reward's folder exist. */
export async function verify(venue: Venue, trial: Trial): Promise<void> {
  const { verifier, who, hosts, emit, log } = trial;
  const logs = venue.folder();
  const tally = new Tally();
  const report = () => emit({ type: 'checks', ...who, ...tally.checks });
  const refusals: { what: string; needs?: string }[] = [];
  let reportedAt = -Infinity;
  let length = 0;

  const code = await runJob(venue, {
    script: 'command' in verifier ? verifier.command : '/tests/test.sh',
    ...trial.place,
    env: trial.env,
    mounts: [
      ...trial.place.mounts,
      { from: logs, to: '/logs/verifier', writable: true },
      { from: 'tests' in verifier ? verifier.tests : venue.folder(), to: '/tests' },
    ],
    home: trial.home,
    serve: (listener) => hosts.serve(listener, (seen) => seen.type === 'refusal' && refusals.push(seen)),
    seconds: trial.seconds,
    signal: trial.signal,
    onOutput(chunk) {
      if (length > MAX_LOG_BYTES) return;
      log(chunk);
      if ((length += chunk.length) > MAX_LOG_BYTES) log('\n[ptybout kept no more of this log]\n');
      tally.push(chunk);
      if (performance.now() - reportedAt < REPORT_MS) return;
      reportedAt = performance.now();
      report();
    },
  });
  if (trial.signal.aborted) return;
  if (length > 0) report();

  const score = (): Score => {
    if (code === null) return { score: null, problem: `it ran out of time after ${trial.seconds} s` };
    if ('tests' in verifier) return readReward(logs);
    return { score: code === 0 ? 1 : 0, problem: code === NOT_FOUND ? tally.checks.line : undefined };
  };
  const outcome = score();
  for (const refusal of refusals) log(`[ptybout: the verifier ${describeRefusal(refusal)}]\n`);
  const needs = [...new Set(refusals.flatMap((refusal) => refusal.needs ?? []))];
  emit({ type: 'score', ...who, ...outcome, ...(needs[0] && { needs, problem: describeRefusal(refusals[0]!) }) });
}
