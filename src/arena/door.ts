import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { CONTAINER } from '../input/paths.ts';
import { GATEWAY_HOST, GATEWAY_PORT, type Listener } from '../model/arena.ts';
import type { Arena } from './arena.ts';
import { SandboxError } from './failure.ts';
import { closed, start } from './spawn.ts';

export interface Doorkeeper {
  /** Gets the listening socket at the first call, which waits meanwhile. */
  serve: (listener: Listener) => Promise<{ close(): void }>;
  onError: (error: unknown) => void;
}

export interface Door {
  close(): Promise<void>;
}

/**
 * Listens on the loopback of the process `pid`, which waits at its gate. A helper joins only its network, and hands the
 * socket out. So the gateway needs no process inside the arena, and knows who calls by the socket that is called.
 */
export async function openDoor(arena: Arena, pid: number, { serve, onError }: Doorkeeper): Promise<Door> {
  const helper = start(
    [
      ...['nsenter', `--user=/proc/${arena.pid}/ns/user`, `--net=/proc/${pid}/ns/net`, '--preserve-credentials'],
      ...['perl', join(CONTAINER, 'listen.pl'), String(GATEWAY_PORT), GATEWAY_HOST],
      ...[process.execPath, join(CONTAINER, 'hand-over.cjs')],
    ],
    { stdio: ['pipe', 'pipe', 'pipe', 'ipc'] },
  );
  const [errors, ended] = [text(helper.stderr!), closed(helper)];
  if (!(await Promise.race([once(helper.stdout!, 'data'), ended]))) throw new SandboxError(await errors);

  async function answer() {
    const message = await Promise.race([once(helper, 'message'), ended]);
    if (message) return serve(message[1] as Listener);
    if (helper.exitCode !== 0) throw new Error(`a gateway did not open: ${(await errors) || 'its helper was killed'}`);
  }
  const served = answer().catch(onError);
  return {
    async close() {
      helper.stdin!.destroy();
      (await served)?.close();
    },
  };
}
