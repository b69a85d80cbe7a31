import { closeSync, openSync, readSync } from 'node:fs';
import { attempt, childrenOf, descriptorTarget, listProc, readProc } from './proc.ts';

type Call = 'read' | 'select' | 'poll' | 'epoll';

/** The system calls that can wait for input, by their numbers on each processor. */
const CALLS: Record<string, Record<Call, number[]>> = {
  x64: { read: [0, 19, 275], select: [23, 270], poll: [7, 271], epoll: [232, 281, 441] },
  arm64: { read: [63, 65, 76], select: [72], poll: [73], epoll: [22, 441] },
};
/** A prompt is never one of hundreds of processes, threads or descriptors, and looking at them all takes time. */
const MAX_LOOKS = 64;
const POLLIN = 1;

/** A process at or below `root` that waits for its terminal and has no child to wait for instead. */
export function findReader(root: number, includeRoot: boolean): number | undefined {
  const queue = [root];
  for (let index = 0; index < Math.min(queue.length, MAX_LOOKS); index++) {
    const pid = queue[index]!;
    const children = childrenOf(pid);
    if (children.length === 0 && (includeRoot || pid !== root) && readsTerminal(pid)) return pid;
    queue.push(...children.slice(0, MAX_LOOKS));
  }
  return undefined;
}

function readsTerminal(pid: number): boolean {
  const threads = listProc(`${pid}/task`).slice(0, MAX_LOOKS);
  const calls = threads.map((thread) => readProc(`${pid}/task/${thread}/syscall`));
  if (calls.some((call) => call.startsWith('running'))) return false;
  return calls
    .flatMap((call) => awaitedDescriptors(pid, call.split(' ').map(Number)))
    .some((fd) => /^\/dev\/(pts\/\d+|tty|console)$/.test(descriptorTarget(pid, fd)));
}

function awaitedDescriptors(pid: number, [number = -1, first = 0, second = 0]: number[]): number[] {
  const is = (call: Call) => CALLS[process.arch]?.[call].includes(number);
  if (is('read')) return [first];
  if (is('epoll')) {
    const watched = [...readProc(`${pid}/fdinfo/${first}`).matchAll(/^tfd: +(\d+) events: +(\w+)/gm)];
    return watched.filter(([, , events]) => parseInt(events!, 16) & POLLIN).map(([, fd]) => Number(fd));
  }
  if (is('select')) {
    const set = readMemory(pid, second, MAX_LOOKS / 8);
    return range(Math.min(first, MAX_LOOKS)).filter((fd) => set[fd >> 3]! & (1 << (fd % 8)));
  }
  if (is('poll')) {
    const count = Math.min(second, MAX_LOOKS);
    const list = readMemory(pid, first, count * 8);
    return range(count).flatMap((index) =>
      list.readInt16LE(index * 8 + 4) & POLLIN ? list.readInt32LE(index * 8) : [],
    );
  }
  return [];
}

function readMemory(pid: number, address: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  const fd = attempt(() => openSync(`/proc/${pid}/mem`, 'r'), undefined);
  if (fd === undefined) return bytes;
  attempt(() => readSync(fd, bytes, 0, length, address), 0);
  closeSync(fd);
  return bytes;
}

function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}
