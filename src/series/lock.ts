import { once } from 'node:events';
import { mkdirSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { InputError } from '../input/error.ts';
import { unwritable } from './series.ts';

/**
 * Makes the folder, and keeps other series out of it until it is released. The lock is a socket in Linux's abstract
 * namespace, which the kernel frees even after SIGKILL, so that there is never a stale one to wait out or to break.
 */
export async function lockFolder(folder: string): Promise<() => void> {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw unwritable(folder, error);
  }
  const { dev, ino } = statSync(folder);
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(`\0ptybout-series-${dev}-${ino}`), 'listening').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EADDRINUSE') throw unwritable(folder, error);
    throw new InputError(`a series is already running in ${folder}. Wait for it, or end it first.`);
  });
  return () => server.close();
}
