import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { Arena } from '../arena/arena.ts';
import { type Job, runJob } from '../arena/job.ts';
import { Occupant } from '../arena/occupant.ts';
import { Pty } from '../arena/pty.ts';
import { tracerFor } from '../arena/trace.ts';
import { Venue } from '../arena/venue.ts';
import { DEFAULT_SPECS, type NamedFighter, parseRoster } from '../fighters/roster.ts';
import { DIALECTS } from '../gateway/dialects/index.ts';
import { findEngine, IN_CONTAINER, NO_ENGINE } from '../host/engine.ts';
import { causeOf } from '../input/error.ts';
import { WORKSPACE } from '../model/arena.ts';
import { hasTerminal } from './exit.ts';
import { requireSandbox } from './sandbox.ts';

const ANSWER_MS = 1000;

/** Missing, but only some battles need it. */
export class Optional extends Error {}

const agents = parseRoster(DEFAULT_SPECS);

/** Each really tries its thing, and returns what it found or throws with the fix. */
export const CHECKS: Record<string, () => Promise<string>> = {
  sandbox: () => inArena(() => ({ script: 'echo an arena runs, on $(bwrap --version)' })),
  tracing: () => withVenue(trace),
  pty: () => Promise.resolve().then(openPty),
  images: () =>
    inArena(overlay).catch((error) =>
      Promise.reject(new Optional(`tasks with an image cannot run: ${causeOf(error)}`)),
    ),
  engine,
  ...Object.fromEntries(agents.map((agent) => [agent.name, () => version(agent)])),
  keys: () => Promise.resolve().then(keys),
  terminal,
};

async function withVenue<T>(use: (venue: Venue) => Promise<T>): Promise<T> {
  requireSandbox();
  const venue = new Venue({ mounts: [], env: {}, hidden: [] });
  return use(venue).finally(() => venue.close());
}

function inArena(make: (venue: Venue) => Partial<Job> & { script: string }): Promise<string> {
  return withVenue(async (venue) => {
    const job = make(venue);
    const mounts = [{ from: venue.folder(), to: WORKSPACE }, ...(job.mounts ?? [])];
    let output = '';
    const code = await runJob(venue, {
      ...job,
      mounts,
      seconds: 30,
      onOutput: (chunk) => (output += chunk.toString()),
    });
    if (code !== 0) throw new Error(output.trim() || 'it did not run');
    return output.trim().split('\n').at(-1)!;
  });
}

async function trace(venue: Venue): Promise<string> {
  const program = {
    argv: ['/bin/bash', '-c', '/bin/true; :'],
    mounts: [{ from: venue.folder(), to: WORKSPACE }],
    env: {},
  };
  const arena = await Arena.open(venue, [program]);
  try {
    let isSeen = false;
    const occupant = await Occupant.enter(
      arena,
      program,
      { tracer: tracerFor('duel') },
      { trace: ({ is }) => (isSeen ||= is === 'exec'), exit: () => {} },
    );
    occupant.release();
    await occupant.gone;
    if (!isSeen) throw new Error('strace ran, and saw no command. Install strace 5.15 or later, or add --no-trace.');
    return 'commands and signals are seen';
  } finally {
    await arena.close();
  }
}

function openPty(): string {
  new Pty({ cols: 80, rows: 24 }, { input() {}, output() {} }).close();
  return 'one opens';
}

function overlay(venue: Venue): Partial<Job> & { script: string } {
  const layer = () => venue.folder({ 'files/': '', 'work/': '' });
  return {
    script: 'touch /mnt/x && echo a writable layer mounts',
    mounts: [{ from: layer(), below: [layer()], to: '/mnt', writable: true }],
  };
}

async function engine(): Promise<string> {
  if (IN_CONTAINER) return "this is ptybout's own container";
  const found = await findEngine();
  if (!found) throw new Optional(`none answers; --container and tasks with an image need one.\n${NO_ENGINE}`);
  return `${found.command} answers${found.isRootless ? ', rootless' : ''}`;
}

async function version({ package: installed, program }: NamedFighter): Promise<string> {
  if (!existsSync(installed?.folder ?? ''))
    throw new Optional(`${installed?.title} is not installed yet. Its first battle does that, or \`ptybout setup\`.`);
  const remedy = `\nRemove ${installed?.folder}, and run \`ptybout setup\`.`;
  return inArena(() => ({
    script: `${program.argv[0]} --version || { echo '${remedy}'; false; }`,
    mounts: program.mounts,
  }));
}

function keys(): string {
  const variables = Object.values(DIALECTS).map(({ keyVariable }) => ({
    keyVariable,
    isSet: Boolean(process.env[keyVariable]?.trim()),
  }));
  const text = variables.map(({ keyVariable, isSet }) => `${keyVariable} is ${isSet ? 'set' : 'not set'}`).join('; ');
  if (variables.some(({ isSet }) => !isSet))
    throw new Optional(`${text}.\nSet each for a real battle of its agent. \`ptybout demo\` needs none.`);
  return text;
}

async function terminal(): Promise<string> {
  if (!hasTerminal())
    throw new Optional('there is none, so battles print one line an event. Run it in a terminal to see the panes.');
  const { stdin, stdout } = process;
  stdin.setRawMode(true);
  stdout.write('\x1b[c');
  const answers = await once(stdin, 'data', { signal: AbortSignal.timeout(ANSWER_MS) }).catch(() => false);
  stdin.setRawMode(false).pause();
  const text = `${stdout.columns}×${stdout.rows}, ${2 ** stdout.getColorDepth()} colours`;
  if (!answers) throw new Optional(`${text}, but it answers no query. Use a terminal that emulates xterm.`);
  if (stdout.columns < 80 || stdout.rows < 24) throw new Optional(`${text}. Make it at least 80×24 to see two panes.`);
  return `${text}, and it answers queries`;
}
