import { createHash } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { InputError } from '../input/error.ts';
import { readText } from '../input/files.ts';
import { hashFolder } from '../input/hash.ts';
import { PROMPTS } from '../input/paths.ts';
import { suggest } from '../input/suggest.ts';
import type { ImageSource } from '../model/arena.ts';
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
  image: ImageSource | null;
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
  image: null,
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
  const own = settings ? readSettings(settings) : DEFAULTS;
  return {
    ...BLANK_SCENARIO,
    ...readAssignment(folder),
    ...own,
    image: imageOf(folder, own),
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

function imageOf(scenario: string, { imageName: name, buildSeconds: seconds }: Settings): ImageSource | null {
  const folder = find(scenario, 'environment');
  const compose = folder && readdirSync(folder).find((entry) => /compose\.ya?ml$/i.test(entry));
  if (compose) throw new InputError(`${join(folder, compose)}: ptybout cannot run a task with a compose file.`);
  const file = folder && (find(folder, 'dockerfile') ?? find(folder, 'containerfile'));
  const build = file ? { file, folder, seconds, hash: hashFolder(`${folder}/.`) } : undefined;
  return name || build ? { name, build } : null;
}

/** Covers all that decides a score: the task, the starting files and the verifier. */
export function hashScenario(scenario: Scenario): string {
  const { repo, image, setup, protect, unprotect, workspace, overlay, env } = scenario;
  const ofFolder = (folder: string | null) => folder && hashFolder(`${folder}/.`);
  const assignments = [scenario, ...scenario.seats].map(({ task, verifier }) => [
    task,
    verifier && 'tests' in verifier ? ofFolder(verifier.tests) : verifier,
  ]);
  const changes = repo?.changed
    .filter((file) => !file.endsWith('/'))
    .map((file) => [file, hashFolder(join(repo.path, file))]);
  const parts = [
    assignments,
    ofFolder(workspace),
    repo?.commit,
    changes,
    image?.name,
    image?.build?.hash,
    env,
    setup,
    ofFolder(overlay),
    protect,
    unprotect,
  ];
  return `sha256:${createHash('sha256').update(JSON.stringify(parts)).digest('hex')}`;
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
