import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** A process can end between any two reads of /proc, so a failed read is an answer and not an error. */
export function attempt<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

export function readProc(path: string): string {
  return attempt(() => readFileSync(`/proc/${path}`, 'latin1'), '');
}

export function listProc(path: string): string[] {
  return attempt(() => readdirSync(`/proc/${path}`), []);
}

export function descriptorTarget(pid: number, fd: number | string): string {
  return attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`), '');
}

export function statusField(pid: number, name: string): string | undefined {
  return new RegExp(`^${name}:\\s*(.*)$`, 'm').exec(readProc(`${pid}/status`))?.[1];
}

/** Its pid in its own process table. */
export function innerPidOf(pid: number): number {
  return Number(statusField(pid, 'NSpid')?.split('\t').at(-1));
}

export function sendSignal(pid: number, name: NodeJS.Signals): void {
  attempt(() => process.kill(pid, name), false);
}

export function childrenOf(pid: number): number[] {
  const lists = listProc(`${pid}/task`).map((thread) => readProc(`${pid}/task/${thread}/children`));
  return lists.join(' ').split(' ').filter(Boolean).map(Number);
}

/** These processes and all below them, found as they are asked for. */
export function* withDescendants(roots: number[]): Generator<number> {
  const queue = [...roots];
  for (const pid of queue) {
    yield pid;
    queue.push(...childrenOf(pid));
  }
}

export function commandLineOf(pid: number): string {
  return Buffer.from(readProc(`${pid}/cmdline`), 'latin1')
    .toString()
    .replaceAll('\0', ' ')
    .replace(/^\/\S*\//, '')
    .trim();
}

export function programOf(pid: number): string {
  return attempt(() => readlinkSync(`/proc/${pid}/exe`), '');
}

/** Whether the process itself, and not one that it started, holds the TCP connection from this port. */
export function holdsConnection(pid: number, port: number): boolean {
  const suffix = `:${port.toString(16).toUpperCase().padStart(4, '0')}`;
  const rows = (readProc(`${pid}/net/tcp`) + readProc(`${pid}/net/tcp6`))
    .split('\n')
    .map((row) => row.trim().split(/ +/));
  const sockets = rows.filter(([, local]) => local?.endsWith(suffix)).map((row) => `socket:[${row[9]}]`);
  return listProc(`${pid}/fd`).some((fd) => sockets.includes(descriptorTarget(pid, fd)));
}
