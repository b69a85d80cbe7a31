import { statfsSync } from 'node:fs';
import { runJob } from '../arena/job.ts';
import type { Venue } from '../arena/venue.ts';
import { WORKSPACE } from '../model/arena.ts';
import { formatBytes } from '../model/format.ts';
import type { Limits } from '../model/limits.ts';
import type { Corner } from './corner.ts';
import { keepLooking } from './looking.ts';

const LOOK_MS = 250;
const MEASURE_SECONDS = 120;
/** The record and the rival need this much of the disk, whatever the limit is. */
const RESERVE_BYTES = 200 * 2 ** 20;
/** Files are counted each time that the disk as a whole has lost this share of a limit. */
const STEP = 0.25;

interface Use {
  bytes: number;
  files: number;
}

/** Ends a fighter that fills the disk. Counting files is slow, so it waits until the free space has really shrunk. */
export function watchDisk(venue: Venue, start: Promise<string>, corners: Corner[], limits: Limits): () => void {
  const over = new AbortController();
  const free = (): Use => {
    const { bavail, bsize, ffree } = statfsSync(venue.scratch);
    return { bytes: bavail * bsize, files: ffree };
  };
  let last = free();
  let atStart: Use | undefined;

  async function measure(folders: string[]): Promise<Use> {
    let output = '';
    // As root of a namespace of its own, du gets into the folders that a fighter has locked.
    const script = 'for unit in --block-size=1 --inodes; do unshare -r du -s $unit /counted 2>/dev/null; done';
    const mounts = [
      { from: await start, to: WORKSPACE },
      ...folders.map((from, index) => ({ from, to: `/counted/${index}` })),
    ];
    await runJob(venue, {
      script,
      mounts,
      seconds: MEASURE_SECONDS,
      signal: over.signal,
      onOutput: (chunk) => (output += chunk.toString()),
    });
    const [bytes = 0, files = 0] = output.split('\n').map((line) => parseInt(line) || 0);
    return { bytes, files };
  }

  async function look(): Promise<void> {
    const now = free();
    const lost = (unit: keyof Use) => last[unit] - now[unit];
    const isShort = now.bytes < RESERVE_BYTES && lost('bytes') > RESERVE_BYTES / 10;
    if (!isShort && lost('bytes') < limits.disk * STEP && lost('files') < limits.files * STEP) {
      last = { bytes: Math.max(last.bytes, now.bytes), files: Math.max(last.files, now.files) };
      return;
    }
    last = now;
    const base = (atStart ??= await measure([await start]));
    for (const corner of corners.filter(({ isOver }) => !isOver)) {
      const used = await measure(corner.program.mounts.filter(({ writable }) => writable).map(({ from }) => from));
      const [bytes, files] = [used.bytes - base.bytes, used.files - base.files];
      if (bytes > limits.disk) corner.exceed(`wrote more than ${formatBytes(limits.disk)} to disk`);
      else if (files > limits.files) corner.exceed(`made more than ${limits.files} files`);
      else if (isShort && bytes > now.bytes + RESERVE_BYTES / 2)
        corner.exceed(`filled the disk, with ${formatBytes(bytes)}`);
    }
  }

  const stop = keepLooking(LOOK_MS, () => look().catch(() => {}));
  return () => {
    over.abort();
    stop();
  };
}
