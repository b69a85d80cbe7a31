import { opendirSync, statSync } from 'node:fs';
import { runJob } from '../arena/job.ts';
import type { Venue } from '../arena/venue.ts';
import { type Mount, TOOLS, WORKSPACE } from '../model/arena.ts';
import { asPattern } from './patterns.ts';
import type { Work } from './root.ts';
import type { Start } from './start.ts';

const MAX_MEGABYTES = 200;
const SECONDS = 300;

/** What `git init` would make, and a folder for container/patch's own lists. */
const EMPTY_REPOSITORY = {
  HEAD: 'ref: refs/heads/main\n',
  config: '[core]\nrepositoryFormatVersion = 1\ncompression = 0\n',
  'refs/': '',
  'objects/info/': '',
  'kept/': '',
};

type Write = (chunk: Buffer) => void;

/**
 * Passes on what a fighter changed, and returns what went wrong, if anything did.
 * It also opens up whatever the fighter made unreadable, so that the workspace can be verified.
 */
export async function takePatch(
  venue: Venue,
  start: Start,
  { workspace, layers }: Work,
  write: Write,
): Promise<string | undefined> {
  const { root } = start;
  if (!root || root.hasWorkspace) {
    if ([await start.workspace, workspace].every(isBare)) return undefined;
    return runPatch(
      venue,
      start,
      {
        script: `chmod -R u+rwX /work; ${TOOLS}/patch work`,
        mounts: [{ from: workspace, to: '/work', writable: true }],
      },
      write,
    );
  }
  const mounts = [
    { from: layers[0]!, to: '/layer' },
    { from: root.layers.at(-1)!, below: root.layers.slice(0, -1), to: '/before' },
  ];
  return runPatch(venue, start, { script: `${TOOLS}/patch layer`, mounts }, write);
}

/** Passes on how the starting files differ from the commit that they were copied at. */
export function takeStartPatch(venue: Venue, start: Start, commit: string, write: Write): Promise<string | undefined> {
  return runPatch(venue, start, { script: `${TOOLS}/patch start ${commit}`, mounts: [] }, write);
}

async function runPatch(
  venue: Venue,
  start: Start,
  job: { script: string; mounts: Mount[] },
  write: Write,
): Promise<string | undefined> {
  const installed = start.installed.filter((path) => path.endsWith('/')).map((path) => `${asPattern(path)}\n`);
  const tooLarge = new AbortController();
  let length = 0;
  const code = await runJob(venue, {
    script: `exec 2>/dev/null; ${job.script}`,
    mounts: [...job.mounts, { from: await start.workspace, to: WORKSPACE }],
    home: venue.folder({ ...EMPTY_REPOSITORY, 'info/exclude': installed.join('') }),
    seconds: SECONDS,
    signal: tooLarge.signal,
    onOutput(chunk) {
      if ((length += chunk.length) > MAX_MEGABYTES * 2 ** 20) tooLarge.abort();
      else write(chunk);
    },
  });
  if (tooLarge.signal.aborted) return `its patch was cut at ${MAX_MEGABYTES} MB`;
  return code === 0 ? undefined : 'its patch could not be taken';
}

/** Nothing in it, and nothing to open up. */
function isBare(folder: string): boolean {
  if ((statSync(folder).mode & 0o700) !== 0o700) return false;
  const entries = opendirSync(folder);
  const first = entries.readSync();
  entries.closeSync();
  return first === null;
}
