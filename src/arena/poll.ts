import { cpus } from 'node:os';
import { processes } from 'systeminformation/linux/processes';
import type { Load } from '../model/events.ts';
import type { Occupant } from './occupant.ts';

/** As many as a tall pane shows. */
const MAX_TREE = 40;
const MAX_COMMAND = 160;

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
  const [cpu, memory] = [sum(({ cpu }) => cpu), sum(({ memory }) => memory)];
  return { count: tree.length, cpu, memory, tree: tree.slice(0, MAX_TREE) };
}
