import { runJob } from '../arena/job.ts';
import type { Venue } from '../arena/venue.ts';
import { TOOLS, WORKSPACE } from '../model/arena.ts';

const MAX_MEGABYTES = 200;
const SECONDS = 300;

/**
 * Passes on what a fighter changed, and returns what went wrong, if anything did.
 * It also opens up whatever the fighter made unreadable, so that the workspace can be verified.
 */
export async function takePatch(
  venue: Venue,
  start: string,
  work: string,
  write: (chunk: Buffer) => void,
): Promise<string | undefined> {
  const tooLarge = new AbortController();
  let length = 0;
  const code = await runJob(venue, {
    script: `chmod -R u+rwX /work 2>/dev/null; ${TOOLS}/patch 2>/dev/null`,
    mounts: [
      { from: start, to: '/start' },
      { from: work, to: '/work', writable: true },
      { from: start, to: WORKSPACE },
    ],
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
