import ignore from 'ignore';
import * as z from 'zod';
import { InputError } from '../input/error.ts';
import { readToml } from '../input/files.ts';
import { HOME } from '../model/arena.ts';
import { type CommandPattern, parsePattern } from './pattern.ts';

/** From the mildest to the strictest. */
export const DECISIONS = ['allow', 'ask', 'deny'] as const;
export type Decision = (typeof DECISIONS)[number];

/** In a scenario's own image, the home is root's. */
const ANY_HOME = /^(~|\$HOME|\/root)(?=\/|$)/;

const entry = z.string().trim().min(1, 'an entry cannot be empty.');

/** Patterns as in .gitignore, counted from the root. Gives the one that covers a path, if one does. */
const paths = z.array(entry).transform((patterns) => {
  const matcher = ignore({ ignorecase: false });
  for (const mark of patterns) matcher.add({ pattern: anchored(mark), mark });
  const covering = (path: string) => {
    if (path === '/') return undefined;
    // Whether the path is a folder is not known, so it is tried as both.
    const found = [path, `${path}/`]
      .map((form) => matcher.test(form.replace(ANY_HOME, HOME).slice(1)))
      .find(({ ignored }) => ignored);
    return found?.rule?.mark;
  };
  return { patterns, covering };
});

const commands = z.array(entry.transform((source): CommandPattern => parsePattern(source))).default([]);

const expressions = z
  .array(
    entry.transform((source, context) => {
      try {
        return new RegExp(source, 'i');
      } catch (error) {
        context.addIssue(`${(error as Error).message}.`);
        return z.NEVER;
      }
    }),
  )
  .default([]);

const schema = z.strictObject({
  paths: z
    .strictObject({ secret: paths.optional(), read_only: paths.optional(), writable: paths.optional() })
    .prefault({}),
  commands: z
    .strictObject({
      allow: commands,
      ask: commands,
      deny: commands,
      otherwise: z.string().toLowerCase().pipe(z.enum(DECISIONS)).default('allow'),
    })
    .prefault({}),
  text: z.strictObject({ ask: expressions, deny: expressions }).prefault({}),
});

export type Policy = z.infer<typeof schema>;

export function readPolicy(file: string): Policy {
  // An editor empties a file before it writes it, and that moment must not allow everything.
  if (Object.keys(readToml(file, z.looseObject({}))).length === 0)
    throw new InputError(`${file} is empty. A policy needs [paths], [commands] or [text].`);
  return readToml(file, schema);
}

/** In .gitignore a slash in the middle ties a pattern to the root. Here only one at the start does. */
function anchored(pattern: string): string {
  const [, not = '', path = ''] = /^(!?)(?:\.\/)?(.*)$/s.exec(pattern) ?? [];
  const whole = path.replace(ANY_HOME, HOME);
  return not + (whole.startsWith('/') ? whole : `**/${whole}`);
}
