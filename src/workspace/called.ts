import { posix } from 'node:path';
import * as z from 'zod';
import { WORKSPACE } from '../model/arena.ts';
import { isShell, outline, type SimpleCommand } from '../policy/shell.ts';
import { tableOf } from './manifests.ts';
import { asPattern } from './patterns.ts';

const RECIPES = new Map([
  ['make', ['Makefile', 'GNUmakefile']],
  ['just', ['justfile', '.justfile']],
  ['rake', ['Rakefile']],
]);

const texts = z.record(z.string(), z.string());
const packageSchema = z
  .object({ scripts: texts.catch({}), bin: z.union([texts, z.string().transform((main) => ({ main }))]).catch({}) })
  .catch({ scripts: {}, bin: {} });

/**
 * Patterns for the scripts that a verifier's command runs, itself or through package.json: `./check.sh`,
 * `bash ci/test`, or the Makefile of `make test`. `read` gives a file of the workspace.
 */
export function calledBy(command: string, read: (file: string) => string | undefined): string[] {
  const followed = new Set<string>();

  function inScript(script: string, cwd: string): string[] {
    const key = `${cwd}\0${script}`;
    if (followed.has(key)) return [];
    followed.add(key);
    return commandsOf(script, cwd).flatMap(inCommand);
  }

  function inCommand({ argv: [program = '', ...args], cwd, isGuess }: SimpleCommand): string[] {
    const inWorkspace = (file: string) => posix.relative(WORKSPACE, posix.resolve(cwd, file));
    const { scripts, bin } = packageSchema.parse(tableOf(read(inWorkspace('package.json')), true));
    const words = args.filter((arg) => !arg.startsWith('-'));
    const names = packageScriptsOf(program, words).filter((name) => Object.hasOwn(scripts, name));
    if (names.length > 0) return names.flatMap((name) => inScript(scripts[name]!, cwd));

    // A path after a wrapper, as in `npx eslint src/a.js`, may be what is tested. So is a package's own program.
    const file = isShell(program) ? words[0] : !isGuess && program.includes('/') && program;
    const path = file && inWorkspace(file);
    const isOwn = path && !path.startsWith('..') && !Object.values(bin).map(inWorkspace).includes(path);
    return RECIPES.get(program) ?? (isOwn ? [asPattern(path)] : []);
  }

  return inScript(command, WORKSPACE);
}

function packageScriptsOf(program: string, [first = '', second = '']: string[]): string[] {
  if (!/^(npm|pnpm|yarn|bun)$/.test(program)) return [];
  const isTest = /^t(e?st)?$/.test(first);
  // All but npm let `run` be left out.
  const name = /^run(-script)?$/.test(first) ? second : isTest ? 'test' : program !== 'npm' && first;
  return name ? [`pre${name}`, name, `post${name}`] : [];
}

/** A script that is not valid shell fails for everyone, so it has nothing to protect. */
function commandsOf(script: string, cwd: string): SimpleCommand[] {
  try {
    return outline(script, cwd).commands;
  } catch {
    return [];
  }
}
