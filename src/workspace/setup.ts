import { runJob } from '../arena/job.ts';
import type { Venue } from '../arena/venue.ts';
import type { Hosts } from '../gateway/hosts.ts';
import type { Place } from '../model/arena.ts';
import type { Sighting } from '../model/events.ts';
import { describeRefusal } from '../model/format.ts';

const SECONDS = 1800;
const MAX_LOG = 2 ** 20;
const SHOWN_LINES = 12;

export interface Setup {
  command: string;
  place: Place;
  home: string;
  hosts: Hosts;
  signal: AbortSignal;
}

/** Runs the user's set-up in an arena. `problem` is a whole message, with the end of what it printed. */
export async function runSetup(venue: Venue, setup: Setup): Promise<{ log: string; problem?: string }> {
  const { command, place, home, hosts, signal } = setup;
  const decoder = new TextDecoder();
  const refusals = new Set<string>();
  const observe = (sighting: Sighting) => sighting.type === 'refusal' && refusals.add(describeRefusal(sighting));
  let log = '';
  const code = await runJob(venue, {
    script: command,
    ...place,
    home,
    seconds: SECONDS,
    signal,
    serve: (listener) => hosts.serve(listener, observe),
    onOutput: (chunk) => (log = (log + decoder.decode(chunk, { stream: true })).slice(-MAX_LOG)),
  });
  log = [log.trimEnd(), ...refusals].filter(Boolean).join('\n');
  if (code === 0) return { log };
  const how = code === null ? `ran for over ${SECONDS / 60} minutes` : `exited with ${code}`;
  const tail = log.split('\n').slice(-SHOWN_LINES).join('\n  ');
  return { log, problem: `the set-up \`${command}\` ${how}.${tail && ` It ended with:\n  ${tail}`}` };
}
