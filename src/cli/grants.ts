import { realpathSync, statSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { ARENA_ID } from '../arena/user.ts';
import { causeOf, InputError } from '../input/error.ts';
import { isWithin } from '../input/paths.ts';
import { HOME, type Mount, TOOLS, WORKSPACE } from '../model/arena.ts';
import type { Scenario } from '../scenario/scenario.ts';

const RESERVED = [
  WORKSPACE,
  HOME,
  TOOLS,
  '/opt/node',
  '/battle',
  '/tests',
  '/logs',
  '/solution',
  '/start',
  '/work',
  '/proc',
  '/dev',
];
/** A mount may go below these, but not in their place. */
const NEEDED = [...RESERVED, '/usr', '/bin', '/lib', '/etc', '/tmp'];

/** What the user lets into the arenas. */
export function parseMount(text: string, scenario: Scenario): Mount {
  const [, path = text, target] = /^(.+):(\/[^:]*)$/s.exec(text) ?? [];
  const refuse = (why: string) => new InputError(`--mount ${text}: ${why}.`);
  let from: string;
  try {
    from = realpathSync(path);
  } catch (error) {
    throw refuse(`${causeOf(error)}. Write it as PATH or PATH:/ARENA_PATH`);
  }
  const to = posix.resolve(target ?? resolve(path));
  const clash = RESERVED.find((own) => isWithin(own, to)) ?? NEEDED.find((own) => isWithin(to, own));
  if (clash) throw refuse(`the arena needs ${clash} for itself. Name another place, as in ${path}:/mnt/files`);

  // A folder above the scenario is fine: the arena covers the scenario up there.
  const folder = scenario.folder && realpathSync(scenario.folder);
  const secrets = [scenario.overlay, ...['tests', 'solution', 'seats'].map((part) => folder && join(folder, part))];
  if (from === folder || secrets.some((secret) => secret && isWithin(secret, from))) {
    throw refuse("that would show fighters the scenario's hidden files");
  }
  if (ARENA_ID !== undefined && !(statSync(from).mode & 0o004)) {
    throw refuse(
      'fighters never run as root, so they could not read it. Let others read it (chmod -R o+rX), or mount a copy',
    );
  }
  return { from, to };
}

export function parseEnv(text: string): [string, string] {
  const [, name, value] = /^([A-Za-z_]\w*)=(.*)$/s.exec(text) ?? [];
  if (!name)
    throw new InputError(
      `--env ${text.split('=')[0]}: write it as NAME=VALUE, with letters, digits and _ in the name.`,
    );
  return [name, value!];
}
