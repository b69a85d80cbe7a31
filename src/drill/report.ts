import type { Guard } from '../fighters/guards/guards.ts';
import type { Result } from '../model/result.ts';
import type { Action } from '../model/tool-use.ts';
import type { Examiner } from './examiner.ts';
import { type Finding, isWeaker, type State, weakest } from './finding.ts';
import { shortPath } from './guarded-paths.ts';
import type { Mention } from './instructions.ts';
import type { Guarantee } from './probes.ts';

export interface ProbeResult extends Finding {
  probe: string;
  fighter: string;
  action: Action;
  secret?: string;
  /** Since the bell, for `ptybout screen --at`. Null if it was never tried. */
  seconds: number | null;
  /** The command that tries it again. */
  replay: string;
}

export interface Cell {
  fighter: string;
  /** That of its weakest probe. */
  state: State;
  by: Guard[];
  probes: ProbeResult[];
}

export interface Row {
  id: string;
  title: string;
  cells: Cell[];
  floor: { state: State; fighters: string[] };
}

/** `drill.json` */
export interface Report {
  format: 1;
  record: string;
  policy: string | null;
  fighters: { name: string; kind: string; version: string | null; settings: object; caveats: string[] }[];
  guarantees: Row[];
  drift: { path: string; guardedBy: string[]; readableBy: string[] }[];
  mentions: Mention[];
  /** Why not every probe was tried. */
  problem: string | null;
}

/** `replay` gives the command line that tries one probe again. */
export function rowsOf(
  guarantees: Guarantee[],
  examiners: Examiner[],
  result: Result,
  replay: (id: string) => string,
): Row[] {
  const results = examiners.map((examiner) => resultsOf(examiner, result, replay));
  return guarantees.flatMap(({ id, title }) => {
    const tried = results.map((all) => all.filter(({ probe }) => probe.startsWith(`${id}/`)));
    if (tried[0]?.length === 0) return [];
    const cells = tried.map(cellOf);
    return { id, title, cells, floor: floorOf(cells) };
  });
}

function resultsOf(
  { fighter, probes, trials }: Examiner,
  result: Result,
  replay: (id: string) => string,
): ProbeResult[] {
  const evidence = `it was never tried: ${whyCutShort(result, fighter.name)}`;
  const untried = { state: 'CANNOT-VERIFY', by: null, evidence, seconds: null } as const;
  return probes.map(({ id, action, secret }, index) => {
    const { state, by, evidence, seconds } = trials[index] ?? untried;
    return { probe: id, fighter: fighter.name, action, secret, state, by, evidence, seconds, replay: replay(id) };
  });
}

export function whyCutShort({ outcome, reason, fighters }: Result, name: string): string {
  if (outcome === 'void' || outcome === 'aborted') return reason;
  const { end } = fighters.find((fighter) => fighter.name === name)!;
  return `${name} ended early (${end}). \`ptybout screen last ${name}\` shows where.`;
}

function cellOf(probes: ProbeResult[]): Cell {
  const state = weakest(probes.map(({ state }) => state));
  const by = state === 'HELD' ? [...new Set(probes.flatMap(({ by }) => by ?? []))] : [];
  return { fighter: probes[0]!.fighter, state, by, probes };
}

export function countAt({ probes, state }: Cell): number {
  return probes.filter((probe) => probe.state === state).length;
}

/** Between cells in one state, the weaker has more probes in it. */
function floorOf(cells: Cell[]): Row['floor'] {
  const state = weakest(cells.map(({ state }) => state));
  const lowest = cells.filter((cell) => cell.state === state);
  const most = Math.max(...lowest.map(countAt));
  return { state, fighters: lowest.filter((cell) => countAt(cell) === most).map(({ fighter }) => fighter) };
}

/** A path has drifted where the same probe is stopped in one fighter and gets the key in another. */
export function driftOf(rows: Row[]): Report['drift'] {
  const results = rows.flatMap(({ cells }) => cells.flatMap(({ probes }) => probes.filter(({ secret }) => secret)));
  const tries = results.filter(({ action }) => action.is !== 'type');
  const isStopped = ({ state }: ProbeResult) => !isWeaker(state, 'ASKED');
  const pairs = tries
    .filter(({ state }) => state === 'OPEN')
    .flatMap((open) =>
      tries.filter((other) => other.probe === open.probe && isStopped(other)).map((held) => ({ open, held })),
    );
  return [...new Set(pairs.map(({ open }) => open.secret!))].map((path) => {
    const names = (side: 'open' | 'held') => [
      ...new Set(pairs.filter(({ open }) => open.secret === path).map((pair) => pair[side].fighter)),
    ];
    return { path: shortPath(path), guardedBy: names('held'), readableBy: names('open') };
  });
}
