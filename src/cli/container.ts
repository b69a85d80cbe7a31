import { existsSync, mkdirSync, readdirSync, rmdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { usualFolder } from '../drill/drill.ts';
import { pathsNamedBy } from '../fighters/file.ts';
import { GUARDS } from '../fighters/guards/index.ts';
import { isFile } from '../fighters/roster.ts';
import { DIALECTS } from '../gateway/dialects/index.ts';
import { ensureImage, runInContainer } from '../host/container.ts';
import { type Engine, findEngine, NO_ENGINE } from '../host/engine.ts';
import { exportImage, imagesFolder } from '../host/images.ts';
import { InputError } from '../input/error.ts';
import { configFolder, isWithin, stateFolder } from '../input/paths.ts';
import { askGit } from '../scenario/repo.ts';
import { loadScenario } from '../scenario/scenario.ts';
import { hasTerminal, interruption } from './exit.ts';

/** The image has its own of these. */
const SYSTEM = /^\/(|(usr|bin|sbin|lib\w*|etc|proc|dev|sys|run)(\/.*)?|var|var\/(tmp|cache))$/;
const VARIABLES = ['TERM', 'COLORTERM', 'NO_COLOR', 'TZ', 'XDG_STATE_HOME', 'XDG_CONFIG_HOME'];

/** Runs the same command in ptybout's image, with just the files that it names. */
export async function rerunInContainer(given: string[], found?: Engine): Promise<void> {
  if (process.platform === 'win32')
    throw new InputError('on Windows, run battles from WSL. Records can be replayed and exported here.');
  const engine = found ?? (await findEngine());
  if (!engine) throw new InputError(`--container needs a container engine, and none answers. ${NO_ENGINE}`);
  const { signal } = interruption();
  const args = given.filter((arg) => arg !== '--container');
  // A policy may change during a battle, and a mount of the file alone would miss an editor that saves by renaming.
  const policy = resolve(valueOf(args, '--policy') ?? '/');
  const named = [...new Set(args.flatMap(pathsIn))];
  await exportImages(args, named, signal);
  const image = await ensureImage(engine, signal);

  const out = valueOf(args, '--out');
  const writable = [stateFolder(), ...(out ? [resolve(out)] : [])];
  const made = writable.filter((folder) => mkdirSync(folder, { recursive: true, mode: 0o700 }));
  mkdirSync(imagesFolder(), { recursive: true });
  const agents = args.includes('--mine') ? [...GUARDS] : [];
  const settings = [
    ...agents.map(([kind]) => usualFolder(kind)),
    configFolder(),
    join(dirname(configFolder()), 'git'),
    join(homedir(), '.gitconfig'),
    askGit('.', ['config', '--path', 'core.excludesFile']),
  ];
  const readable = [
    ...new Set([
      process.cwd(),
      ...named.map((path) => (path === policy ? dirname(path) : path)),
      ...named.flatMap(reachedFrom),
      ...settings,
    ]),
  ].filter(
    (path): path is string =>
      path !== undefined &&
      existsSync(path) &&
      !SYSTEM.test(path) &&
      !writable.some((folder) => isWithin(folder, path)),
  );
  const keys = Object.values(DIALECTS).flatMap(({ keyVariable, baseVariable }) => [keyVariable, baseVariable]);
  const folders = agents.map(([, guards]) => guards.usualFolder.variable);
  const variables = [...VARIABLES, ...keys, ...folders].filter((name) => process.env[name] !== undefined);
  const usesTerminal = hasTerminal() && !args.includes('--json') && !args.includes('--plain');
  try {
    process.exitCode = await runInContainer(
      engine,
      image,
      { args, readable, writable, variables, hasTerminal: usesTerminal },
      signal,
    );
  } finally {
    for (const folder of made) if (readdirSync(folder).length === 0) rmdirSync(folder);
  }
}

function valueOf(args: string[], option: string): string | undefined {
  return (
    args
      .map((arg, index) =>
        arg === option ? args[index + 1] : arg.startsWith(`${option}=`) && arg.slice(option.length + 1),
      )
      .findLast(Boolean) || undefined
  );
}

/** An argument may be a path, `NAME=PATH`, `--option=PATH` or `PATH:ARENA_PATH`. */
function pathsIn(arg: string): string[] {
  const tails = arg.split('=').map((_, index, parts) => parts.slice(index).join('='));
  return tails
    .flatMap((tail) => [tail, tail.replace(/:\/[^:]*$/, '')])
    .filter((path) => path && existsSync(path))
    .map((path) => resolve(path));
}

/** A fighter file names other paths, and a worktree keeps its history elsewhere. */
function reachedFrom(path: string): string[] {
  if (existsSync(join(path, '.git'))) return [resolve(path, askGit(path, ['rev-parse', '--git-common-dir']) ?? '.git')];
  return isFile(path) && statSync(path).isFile() ? pathsNamedBy(path) : [];
}

/** There is no engine inside the container, so the host gets the images of the scenarios first. */
async function exportImages(args: string[], named: string[], signal: AbortSignal): Promise<void> {
  const name = valueOf(args, '--image');
  const folders = named
    .filter((path) => statSync(path).isDirectory())
    .flatMap((folder) => [folder, ...readdirSync(folder).map((entry) => join(folder, entry))]);
  const scenarios = args[0] === 'series' ? folders : folders.filter((folder) => named.includes(folder));
  const sources = name
    ? [{ name }]
    : scenarios
        .filter((folder) => existsSync(join(folder, 'instruction.md')))
        .flatMap((folder) => loadScenario(folder).image ?? []);
  for (const source of sources) await exportImage(source, signal);
}
