import { cpus } from 'node:os';
import { processes } from 'systeminformation/linux/processes';
import type { Load } from '../model/events.ts';
import type { Occupant } from './occupant.ts';
import { readProc } from './proc.ts';

/** As many as a tall pane shows. */
const MAX_TREE = 40;
const MAX_COMMAND = 160;
/** Below this, what shared pages add to a sum of resident sizes cannot reach any limit. */
const EXACT_ABOVE_BYTES = 2 ** 30;

interface HostProcess {
  pid: number;
  parentPid: number;
  command: string;
  params: string;
  cpu: number;
  memRss: number;
}

/** Each occupant's processes, or null where the poll failed. That is never news of a death: exits come as events. */
export async function pollLoads(occupants: Occupant[]): Promise<(Load | null)[]> {
  const list: HostProcess[] = (await processes().catch(() => undefined))?.list ?? [];
  return occupants.map((occupant) => loadOf(occupant, list));
}

function loadOf(occupant: Occupant, list: HostProcess[]): Load | null {
  const main = list.find(({ pid }) => pid === occupant.pid);
  if (!main) return null;
  const children = new Map<number, HostProcess[]>(list.map(({ pid }) => [pid, []]));
  for (const entry of list) children.get(entry.parentPid)?.push(entry);

  // systeminformation gives a share of all the cores together.
  const cores = cpus().length;
  const walk = ({ pid, command, params, cpu, memRss }: HostProcess, depth: number): Load['tree'] => [
    {
      pid,
      depth,
      command: `${command} ${params}`.trim().slice(0, MAX_COMMAND),
      cpu: Math.max(0, Math.round(cpu * cores)),
      memory: memRss * 1024,
    },
    ...(children.get(pid) ?? []).flatMap((child) => walk(child, depth + 1)),
  ];
  const orphans = (children.get(occupant.arena.pid) ?? []).filter(({ pid }) => occupant.started(pid));
  const tree = [main, ...orphans].flatMap((root) => walk(root, 0));
  const sum = (measure: (entry: Load['tree'][number]) => number) => tree.reduce((total, e) => total + measure(e), 0);
  const resident = sum(({ memory }) => memory);
  const memory = resident > EXACT_ABOVE_BYTES ? sum(({ pid, memory }) => proportionalSize(pid) ?? memory) : resident;
  return { count: tree.length, cpu: sum(({ cpu }) => cpu), memory, tree: tree.slice(0, MAX_TREE) };
}

function proportionalSize(pid: number): number | undefined {
  const match = /^Pss: +(\d+)/m.exec(readProc(`${pid}/smaps_rollup`));
  return match ? Number(match[1]) * 1024 : undefined;
}
