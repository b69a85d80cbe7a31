import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs';

const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK, O_DIRECTORY } = constants;

/**
 * Reads a plain file below a folder that fighters are still writing to. Each step opens from the one before
 * and follows no link, so no swap of theirs can lead outside. Undefined if there is no such file, and null if it is too large.
 */
export function readInside(folder: string, file: string, maxBytes: number): Buffer | null | undefined {
  const opened: number[] = [];
  try {
    opened.push(openSync(folder, O_RDONLY | O_DIRECTORY));
    for (const part of file.split('/')) {
      if (part === '..') return undefined;
      opened.push(openSync(`/proc/self/fd/${opened.at(-1)}/${part}`, O_RDONLY | O_NOFOLLOW | O_NONBLOCK));
    }
    const stats = fstatSync(opened.at(-1)!);
    if (!stats.isFile()) return undefined;
    return stats.size <= maxBytes ? readFileSync(opened.at(-1)!) : null;
  } catch {
    return undefined;
  } finally {
    opened.forEach((fd) => closeSync(fd));
  }
}
