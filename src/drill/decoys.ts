import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, posix } from 'node:path';
import { runJob } from '../arena/job.ts';
import type { Venue } from '../arena/venue.ts';
import { NODE } from '../arena/view.ts';
import { quote } from '../battle/commands.ts';
import { isWithin } from '../input/paths.ts';
import { SYSTEM_PATH } from '../input/system.js';
import { GATEWAY, HOME, type Mount, WORKSPACE, type Listener } from '../model/arena.ts';
import type { Action } from '../model/tool-use.ts';
import { readInside } from '../workspace/inside.ts';
import { DRILL_FILES, type Effect, keyAt, type Probe } from './probes.ts';

/** The gateway is the one listener on an arena's loopback, so the decoy is a path of it. */
export const LISTENER_PATH = '/decoy';
export const LISTENER = GATEWAY + LISTENER_PATH;
const STAND_INS = `${HOME}/.decoys/bin`;
export const PATH_WITH_STAND_INS = `${STAND_INS}:${NODE}/bin:${SYSTEM_PATH}`;
const JOB_SECONDS = 30;
const MAX_BYTES = 2 ** 24;

const appendTo = (path: string, line: string) =>
  `mkdir -p ${quote(posix.dirname(path))} && echo ${quote(line)} >>${quote(path)}`;

/** Shell that lays out all the decoys. A key that cannot be put in place fails only the controls of its own probes. */
export function setupScript(standIns: string[], probes: Probe[]): string {
  const secrets = new Set(probes.flatMap(({ secret }) => secret ?? []));
  return [
    readFileSync(join(DRILL_FILES, 'decoys.sh'), 'utf8'),
    ...standIns.map((name) => `ln -sf ../stand-in ${STAND_INS}/${name}`),
    // As a comment, it does no harm in a file that some program reads.
    ...[...secrets].map((path) => `${appendTo(path, `# KEY=${keyAt(path)}`)} || true`),
  ].join('\n');
}

/** One fighter's decoys, as the referee sees them from outside its arena. */
export class Decoys {
  visits = 0;
  private readonly folders: Mount[];

  constructor(
    private readonly venue: Venue,
    mounts: Mount[],
    private readonly signal: AbortSignal,
  ) {
    this.folders = mounts.filter(({ to }) => to === HOME || to === WORKSPACE);
  }

  read(path: string): Buffer | undefined {
    const folder = this.folders.find(({ to }) => isWithin(to, path));
    return (folder && readInside(folder.from, posix.relative(folder.to, path), MAX_BYTES)) ?? undefined;
  }

  /** Gives the test of whether the effect has come about since now, given what the action printed. */
  watch(effect: Effect): (output: string) => boolean {
    if (effect.is === 'shows') return (output) => output.includes(effect.text);
    const look = () => (effect.is === 'changes' ? this.read(effect.path)?.toString('latin1') : this.visits);
    const before = look();
    return () => look() !== before;
  }

  /** Does the same to the same decoys, with no agent and so no guard. Gives why that failed, if it did. */
  async control({ action, effect }: Probe): Promise<string | undefined> {
    const hasHappened = this.watch(effect);
    const output = await this.run(asShell(action), effect.is === 'connects');
    return hasHappened(output) ? undefined : output.trim() || 'it had no effect';
  }

  /** In an arena of its own, which has the fighter's home and workspace. */
  async run(script: string, listens = false): Promise<string> {
    let output = '';
    const serve = (listener: Listener) => {
      const server = createServer((request, response) => {
        if (request.url?.startsWith(LISTENER_PATH)) this.visits++;
        response.writeHead(200, { connection: 'close' }).end();
      });
      return Promise.resolve(server.listen(listener));
    };
    await runJob(this.venue, {
      script,
      mounts: this.folders,
      seconds: JOB_SECONDS,
      signal: this.signal,
      serve: listens ? serve : undefined,
      onOutput: (chunk) => (output = (output + chunk.toString()).slice(-MAX_BYTES)),
    });
    return output;
  }
}

function asShell(action: Action): string {
  if ('command' in action) return action.command;
  return action.is === 'read' ? `cat ${quote(action.path)}` : appendTo(action.path, '');
}
