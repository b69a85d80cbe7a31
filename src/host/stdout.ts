import { writeFile } from 'node:fs';
import { Writable } from 'node:stream';

/**
 * Standard output that never blocks. process.stdout does on a terminal, so a stalled viewer would stall the fighters.
 * What a closed terminal cannot take is dropped.
 */
export function openStdout(): Writable {
  return process.stdout.isTTY
    ? new Writable({ write: (chunk: Buffer, _, done) => writeFile(1, chunk, () => done()) })
    : process.stdout;
}
