import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { causeOf, InputError } from '../input/error.ts';
import { HOME } from '../model/arena.ts';
import type { Files } from './fighter.ts';

/** An allow list, so that a login, a history or whatever an agent keeps there next is never read. */
const TAKEN =
  /^((hooks|rules|agents|commands|skills|prompts|output-styles|scripts|bin)|hooks\.json|.*\.(md|sh|py|[cm]?js))$/;
const SKIPPED = /^(\.git|node_modules|\.env.*|auth\.json|\.credentials\.json)$/;
const MAX_MEGABYTES = 50;

/** The rules, hooks and instructions in a folder of the user's, as files below `target` in the arena. */
export function takeOwnFiles(folder: string, target: string): Files {
  const files: Files = {};
  let bytes = 0;
  const take = (path: string) => {
    const stats = statSync(join(folder, path), { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      for (const name of readdirSync(join(folder, path))) if (!SKIPPED.test(name)) take(join(path, name));
    } else if (stats?.isFile()) {
      if ((bytes += stats.size) > MAX_MEGABYTES * 2 ** 20) throw new Error(`it holds over ${MAX_MEGABYTES} MB`);
      const content = readFileSync(join(folder, path));
      files[join(target, path)] = content.includes(0)
        ? content
        : relocate(content.toString().replaceAll('\r\n', '\n'), folder, target);
    }
  };
  try {
    readdirSync(folder)
      .filter((name) => TAKEN.test(name))
      .forEach(take);
  } catch (error) {
    throw new InputError(`cannot take the settings in ${folder}: ${causeOf(error)}.`);
  }
  return files;
}

/** Hooks, and the paths that rules guard, are often named by their full path on the host. */
function relocate(text: string, folder: string, target: string): string {
  return text
    .replace(/^\ufeff/, '')
    .replaceAll(`${folder}/`, `${target}/`)
    .replaceAll(`${realpathSync(folder)}/`, `${target}/`)
    .replace(hostHome(), `${HOME}/`);
}

function hostHome(): RegExp {
  return new RegExp(`(?<![\\w.~:-])${homedir().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}/`, 'g');
}

export function relocateAll<T>(settings: T, folder: string, target: string): T {
  return JSON.parse(relocate(JSON.stringify(settings), folder, target)) as T;
}

/** Variables that hold a secret, or would send the agent somewhere other than the gateway. */
export function withoutSecrets(env: Record<string, unknown> = {}): Record<string, unknown> {
  const isUnsafe = /KEY|TOKEN(?!S)|SECRET|PASSW|CREDENTIAL|AUTH|HEADERS|_URL|PROXY|_USE_/i;
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isUnsafe.test(name)));
}

export function without<T extends object>(table: T, keys: string[]): Partial<T> {
  return Object.fromEntries(Object.entries(table).filter(([key]) => !keys.includes(key))) as Partial<T>;
}
