import { realpathSync, statSync } from 'node:fs';
import { basename, relative } from 'node:path';
import type { NamedFighter } from '../fighters/roster.ts';
import { InputError } from '../input/error.ts';
import { readText } from '../input/files.ts';
import { isWithin } from '../input/paths.ts';
import { plural } from '../model/format.ts';
import { git, inspectRepo, type Repo } from '../scenario/repo.ts';
import { assignmentFor, BLANK_SCENARIO, loadScenario, type Scenario } from '../scenario/scenario.ts';
import type { RunOptions } from './plan.ts';

/** The named scenario, or a blank one, with what the options change in it. */
export function scenarioOf(name: string | undefined, options: RunOptions, env: Record<string, string>): Scenario {
  const base = name === undefined ? BLANK_SCENARIO : loadScenario(name);
  if (options.verify?.trim() === '') throw new InputError('--verify is empty. Give it a command, such as "npm test".');
  const mode = options.mode ?? base.mode;
  const verifier = options.verify === undefined ? base.verifier : { command: options.verify };
  if (options.tests !== undefined && !statSync(options.tests, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`--tests ${options.tests}: there is no such folder.`);
  }
  const overlay = options.tests === undefined ? null : realpathSync(options.tests);
  const repo = options.repo === undefined ? null : [overlay, base.folder].reduce(without, inspectRepo(options.repo));
  return {
    ...base,
    name: repo && name === undefined ? basename(repo.path) : base.name,
    mode,
    task: options.prompt ?? (options.promptFile === undefined ? base.task : readText(options.promptFile)),
    workspace: repo ? null : base.workspace,
    repo,
    image: options.image ? { name: options.image } : base.image,
    env: {
      all: fill(base.env.all, env),
      verifier: fill(base.env.verifier, env),
      solution: fill(base.env.solution, env),
    },
    setup: options.setup ?? null,
    verifier: mode === 'duel' ? null : verifier,
    overlay,
    protect: (options.protect ?? []).map(asPattern),
    unprotect: (options.unprotect ?? []).map(asPattern),
    timeLimit: options.time ?? base.timeLimit,
  };
}

/** A task may ask for a variable as `${NAME}` or `${NAME:-default}`. It gets only what the user gives with --env. */
function fill(variables: Record<string, string>, given: Record<string, string>): Record<string, string> {
  const valueOf = (_: string, name: string, fallback?: string) => {
    const value = given[name] ?? fallback;
    if (value === undefined)
      throw new InputError(
        `this scenario needs ${name}, and gets none of your variables unasked. Give it with --env ${name}=VALUE.`,
      );
    return value;
  };
  return Object.fromEntries(
    Object.entries(variables).map(([name, value]) => [name, value.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, valueOf)]),
  );
}

export function unmetWishes({ network, wantedHosts, cpus }: Scenario, { allowHost = [] }: RunOptions): string[] {
  const missing = wantedHosts.filter((host) => !allowHost.includes(host)).map((host) => `--allow-host ${host}`);
  return [
    ...(network === 'public' && allowHost.length === 0
      ? ['The task asks for the internet, and had none: name its hosts with --allow-host.']
      : []),
    ...(missing.length > 0 ? [`The task asks for hosts that it was not given: ${missing.join(' ')}`] : []),
    ...(cpus ? [`The task's limit of ${plural(cpus, 'CPU')} was not enforced: fighters share the machine's.`] : []),
  ];
}

/** People write `./test` where .gitignore's syntax has `/test`. */
function asPattern(pattern: string): string {
  return pattern.replace(/^\.\//, '/');
}

/** Hidden tests that lie in the repository stay out of the fighters' copies. */
function without(repo: Repo, hidden: string | null): Repo {
  if (!hidden || !isWithin(repo.path, realpathSync(hidden))) return repo;
  const prefix = `${relative(repo.path, realpathSync(hidden))}/`;
  if (prefix === '/' || git(repo.path, ['--literal-pathspecs', 'rev-list', '-1', 'HEAD', '--', prefix])) {
    throw new InputError(
      `${hidden} is in the repository's history, where fighters could read it. Keep hidden tests outside, or uncommitted.`,
    );
  }
  const bytes = Buffer.from(prefix).toString('latin1');
  return { ...repo, files: repo.files.filter((file) => !file.startsWith(bytes)) };
}

/** Whether these fighters can play this scenario. */
export function checkMatch(scenario: Scenario, roster: NamedFighter[], options: RunOptions): void {
  const { mode, name, seats } = scenario;
  const refuseIf = (isWrong: unknown, message: string) => {
    if (isWrong) throw new InputError(message);
  };
  const lacksSolution = roster.some(({ kind }, seat) => kind === 'oracle' && !assignmentFor(scenario, seat).solution);
  refuseIf(mode === 'duel' && roster.length < 2, 'a duel needs at least two fighters. Add one with -f.');
  refuseIf(
    mode === 'duel' && options.verify,
    'a duel is won by the last one standing, and has no verifier. Leave out --verify.',
  );
  refuseIf(
    mode !== 'race' && options.trace === false,
    `--mode ${mode} needs the trace to tell who did what. Leave out --no-trace.`,
  );
  refuseIf(seats[0] && mode !== 'shared', `${name} gives each seat its own task, which only --mode shared allows.`);
  refuseIf(seats[0] && options.verify, `${name} gives each seat its own verifier. Leave out --verify.`);
  refuseIf(
    seats[0] && seats.length !== roster.length,
    `${name} has ${plural(seats.length, 'seat')}. Give it as many fighters.`,
  );
  refuseIf(options.image?.startsWith('-'), `--image ${options.image}: this is not an image's name.`);
  refuseIf(
    scenario.network === 'no-network' && options.allowHost,
    `${name} is to run with no network, as its task.toml says. Leave out --allow-host.`,
  );
  const isAllImage = scenario.image && !scenario.repo && !scenario.workspace;
  refuseIf(
    isAllImage && mode === 'shared',
    'fighters cannot share an image. --mode shared needs a workspace folder, or --repo.',
  );
  refuseIf(
    isAllImage && (options.tests ?? options.protect),
    '--tests and --protect need a workspace folder, or --repo.',
  );
  refuseIf(options.tests && !scenario.verifier, '--tests needs a verifier to run them. Add --verify.');
  refuseIf(options.review && mode !== 'race', '--review is for a race, where each fighter has a change of its own.');
  refuseIf(
    options.review && (roster.length < 2 || !roster.some(({ agent }) => agent)),
    '--review needs an agent, and a rival for it to review.',
  );
  for (const { name, agent } of roster) {
    const why = 'its own sandbox gives its commands a process table of their own, where they cannot see a rival';
    refuseIf(
      mode === 'duel' && agent?.hidesRivals,
      `${name} cannot duel with ${agent?.hidesRivals}: ${why}. Turn that sandbox off.`,
    );
  }
  refuseIf(lacksSolution, `oracle runs the scenario's solution/solve.sh, and ${name} has none.`);
}
