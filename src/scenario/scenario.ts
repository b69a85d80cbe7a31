import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { causeOf, InputError } from '../input/error.ts';
import { readText } from '../input/files.ts';
import { PROMPTS } from '../input/paths.ts';
import { suggest } from '../input/suggest.ts';
import type { Repo } from './repo.ts';
import { DEFAULTS, readSettings, type Settings } from './settings.ts';

/** A folder of hidden tests whose test.sh writes the score, or a command that passes or fails. */
export type Verifier = { tests: string } | { command: string };

/** What a fighter is asked, and how that is checked. */
export interface Assignment {
  task: string;
  solution: string | null;
  verifier: Verifier | null;
}

export interface Scenario extends Settings, Assignment {
  name: string;
  /** Null for a scenario made on the spot. */
  folder: string | null;
  /** The starting files are a folder or a repository, and then what the set-up makes of them. */
  workspace: string | null;
  repo: Repo | null;
  setup: string | null;
  /** Hidden tests to lay over the workspace at verification. */
  overlay: string | null;
  protect: string[];
  unprotect: string[];
  /** On a shared floor, each seat can have an assignment of its own. Its task follows the scenario's. */
  seats: Assignment[];
}

export const BLANK_SCENARIO: Scenario = {
  ...DEFAULTS,
  name: 'custom',
  folder: null,
  task: '',
  workspace: null,
  solution: null,
  verifier: null,
  seats: [],
  repo: null,
  setup: null,
  overlay: null,
  protect: [],
  unprotect: [],
};

export function builtInNames(): string[] {
  return readdirSync(PROMPTS)
    .filter((name) => existsSync(join(PROMPTS, name, 'instruction.md')))
    .sort();
}

/** `name` is a built-in scenario's, or a folder. `./NAME` is always a folder. */
export function loadScenario(name: string): Scenario {
  const builtIn = builtInNames().find((known) => known === name || (known === name.toLowerCase() && !existsSync(name)));
  const folder = builtIn ? join(PROMPTS, builtIn) : resolve(name);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`"${name}" is not a built-in scenario or a folder. ${suggest(name, builtInNames())}`);
  }
  const [settings, seats] = [find(folder, 'task.toml'), find(folder, 'seats')];
  const seatFolders = seats
    ? readdirSync(seats)
        .filter((seat) => !seat.startsWith('.'))
        .sort()
    : [];
  return {
    ...BLANK_SCENARIO,
    ...readAssignment(folder),
    ...(settings ? readSettings(settings) : DEFAULTS),
    name: basename(folder),
    folder,
    workspace: find(folder, 'workspace'),
    seats: seatFolders.map((seat) => readAssignment(join(seats!, seat))),
  };
}

export function assignmentFor(scenario: Scenario, seat: number): Assignment {
  const own = scenario.seats[seat];
  return own ? { ...own, task: `${scenario.task}\n${own.task}` } : scenario;
}

function readAssignment(folder: string): Assignment {
  const instruction = statSync(folder).isDirectory() && find(folder, 'instruction.md');
  if (!instruction) throw new InputError(`${folder} has no instruction.md with the task.`);
  const [tests, solution] = [find(folder, 'tests'), find(folder, 'solution')];
  if (tests) expect(tests, 'test.sh', 'writes the score');
  if (solution) expect(solution, 'solve.sh', 'solves the task');
  return { task: readText(instruction), solution, verifier: tests ? { tests } : null };
}

/** Covers all that decides a score: the task, the starting files and the verifier. */
export function hashScenario(scenario: Scenario): string {
  const { repo, setup, protect, unprotect } = scenario;
  const hash = createHash('sha256').update(JSON.stringify([repo?.commit, setup, protect, unprotect]));
  const add = (path: string, label: string) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    hash.update(`\0${label}\0`);
    if (stats?.isDirectory()) for (const name of readdirSync(path).sort()) add(join(path, name), `${label}/${name}`);
    else if (stats?.isFile()) hash.update(readFileSync(path));
    else if (stats?.isSymbolicLink()) hash.update(readlinkSync(path));
  };
  try {
    if (scenario.workspace) add(`${scenario.workspace}/.`, 'workspace');
    if (scenario.overlay) add(`${scenario.overlay}/.`, 'overlay');
    for (const file of repo?.changed ?? []) if (!file.endsWith('/')) add(join(repo!.path, file), file);
    for (const { task, verifier } of [scenario, ...scenario.seats]) {
      hash.update(JSON.stringify([task, verifier && 'command' in verifier && verifier.command]));
      if (verifier && 'tests' in verifier) add(`${verifier.tests}/.`, 'tests');
    }
  } catch (error) {
    throw new InputError(`cannot read ${(error as NodeJS.ErrnoException).path}: ${causeOf(error)}.`);
  }
  return `sha256:${hash.digest('hex')}`;
}

/** A folder made on macOS or Windows may spell its names in any case. */
function find(folder: string, name: string): string | null {
  const found = existsSync(join(folder, name))
    ? name
    : readdirSync(folder).find((entry) => entry.toLowerCase() === name);
  return found ? join(folder, found) : null;
}

function expect(folder: string, script: string, purpose: string): void {
  if (!existsSync(join(folder, script)))
    throw new InputError(`${folder} has no ${script}. Add the script that ${purpose}, under exactly that name.`);
}
