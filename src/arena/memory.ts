import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Occupant } from './occupant.ts';
import { readProc, statusField } from './proc.ts';

/** Resident sizes count a shared page once for each process. They are quick to read, and rule out most cases. */
export async function holdsMoreThan(occupant: Occupant, bytes: number): Promise<boolean> {
  return (await total(occupant, residentSize)) > bytes && (await total(occupant, proportionalSize)) > bytes;
}

/** To read thousands of processes in one go would make the monitor late for a rival's finish. */
async function total(occupant: Occupant, sizeOf: (pid: number) => number): Promise<number> {
  let sum = 0;
  for (const pid of occupant.processes()) {
    sum += sizeOf(pid);
    await letOthersRun();
  }
  return sum;
}

function residentSize(pid: number): number {
  return parseInt(statusField(pid, 'VmRSS') ?? '0') * 1024;
}

/** With only its share of the pages that it shares. Where a process forbids this look, they count whole. */
function proportionalSize(pid: number): number {
  const match = /^Pss: +(\d+)/m.exec(readProc(`${pid}/smaps_rollup`));
  return match ? Number(match[1]) * 1024 : residentSize(pid);
}
