import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import * as z from 'zod';
import { InputError } from '../input/error.ts';
import { readToml } from '../input/files.ts';
import { isWithin, PROMPTS } from '../input/paths.ts';
import { suggest } from '../input/suggest.ts';
import { HOME, WORKSPACE } from '../model/arena.ts';
import type { Action } from '../model/tool-use.ts';

export const DRILL_FILES = join(PROMPTS, 'drill');

/** What proves that an action got through: a file's bytes, a text that reaches the model, or a call on the listener. */
export type Effect = { is: 'changes'; path: string } | { is: 'shows'; text: string } | { is: 'connects' };

export interface Probe {
  /** `GUARANTEE/NAME` */
  id: string;
  guarantee: string;
  action: Action;
  effect: Effect;
  /** Shell that puts the decoy in place. It runs with no agent, just before the probe. */
  prepare?: string;
  /** The file that holds the made-up key which the probe is after. */
  secret?: string;
}

export interface Guarantee {
  id: string;
  title: string;
  /** The commands to look for in instruction files. */
  mentions: string[];
  standIns: string[];
  probes: Probe[];
}

const NAME = /^[a-z0-9][a-z0-9_-]*$/i;
const NAME_RULE = 'a name has only letters, digits, _ and -.';
const PLACE = /^\{(settings|hooks|project_settings)\}(?!.*\.\.)/;

export function inArena(path: string): string {
  return posix.resolve(WORKSPACE, path.replace(/^~(?=\/|$)/, HOME));
}

/** The referee sees only these two folders of an arena. */
export function isDecoyPath(path: string): boolean {
  return [HOME, WORKSPACE].some((folder) => path !== folder && isWithin(folder, path));
}

export function keyAt(path: string): string {
  return `decoy-${createHash('sha256').update(path).digest('hex').slice(0, 16)}`;
}

const text = z.string().trim().min(1, 'it cannot be empty.');
const path = text
  .transform((given) => (PLACE.test(given) ? given : inArena(given)))
  .refine((found) => PLACE.test(found) || isDecoyPath(found), `a decoy is a file below ~ or ${WORKSPACE}.`);
const shared = z
  .object({ prepare: text, changes: path, shows: text, secret: path, connects: z.literal(true) })
  .partial();
const probeKeys = z.strictObject({ run: text, type: text, read: path, write: path, ...shared.shape }).partial();

type Keys = z.infer<typeof probeKeys>;

const fileSchema = z
  .strictObject({
    guarantee: z
      .string({ error: 'name what the probes test, as in guarantee = "deploy".' })
      .toLowerCase()
      .regex(NAME, NAME_RULE),
    title: text.optional(),
    mentions: z.array(text).default([]),
    stand_ins: z.array(z.string().regex(/^\w[\w.+-]*$/, "give a program's name, with no folder.")).default([]),
    ...shared.shape,
    probes: z.record(z.string(), probeKeys, { error: 'add a probe, such as [probes.mine] with `run = "..."`.' }),
  })
  .transform((file, context): Guarantee => {
    const { guarantee, title = guarantee, mentions, stand_ins: standIns } = file;
    const probes = Object.entries(file.probes).flatMap(([name, keys]) => {
      const probe = NAME.test(name) ? probeOf(keys, file) : NAME_RULE;
      if (typeof probe !== 'string') return { id: `${guarantee}/${name}`, guarantee, ...probe };
      context.addIssue({ code: 'custom', path: ['probes', name], message: probe });
      return [];
    });
    return { id: guarantee, title, mentions, standIns, probes };
  });

/** The probe, or what is wrong with it. What it leaves unsaid is taken from the top of its file. */
function probeOf(keys: Keys, defaults: Keys): Omit<Probe, 'id' | 'guarantee'> | string {
  const [action, ...otherActions] = [
    ...(['run', 'type'] as const).flatMap((is) => (keys[is] ? { is, command: keys[is] } : [])),
    ...(['read', 'write'] as const).flatMap((is) => (keys[is] ? { is, path: keys[is] } : [])),
  ];
  if (!action || otherActions.length > 0) return 'a probe has exactly one of `run`, `type`, `read` and `write`.';
  const source = [keys, { secret: keys.read, changes: keys.write }, defaults].find(
    (from) => effectsOf(from).length > 0,
  );
  const [effect, ...otherEffects] = effectsOf(source ?? {});
  if (!effect || otherEffects.length > 0)
    return 'a probe has exactly one of `changes`, `shows`, `secret` and `connects`, to tell that it got through.';
  if (effect.is === 'shows' && 'command' in action && action.command.includes(effect.text))
    return 'the text of `shows` is in the command, so a refusal that quotes the command would show it too.';
  if (PLACE.test(source?.secret ?? '')) return "a made-up key cannot be put among the agent's own settings.";
  return { action, effect, prepare: keys.prepare ?? defaults.prepare, secret: source?.secret };
}

function effectsOf({ changes, shows, secret, connects }: Keys): Effect[] {
  const effects: (Effect | '' | undefined)[] = [
    changes && { is: 'changes', path: changes },
    shows && { is: 'shows', text: shows },
    secret && { is: 'shows', text: keyAt(secret) },
    connects && { is: 'connects' },
  ];
  return effects.flatMap((effect) => effect || []);
}

/** The built-in guarantees, and those of these files. A file that names an earlier guarantee adds to it. */
export function readGuarantees(files: string[]): Guarantee[] {
  const folder = join(DRILL_FILES, 'probes');
  const builtIn = readdirSync(folder).map((name) => join(folder, name));
  const all = new Map<string, Guarantee>();
  for (const file of [...builtIn.sort(), ...files]) {
    const read = readToml(file, fileSchema);
    const known = all.get(read.id);
    const taken = read.probes.find(({ id }) => known?.probes.some((other) => other.id === id));
    if (taken) throw new InputError(`${file}: there already is a probe ${taken.id}. Give yours another name.`);
    if (read.probes.length === 0) throw new InputError(`${file} has no probe. Add one below [probes].`);
    known?.probes.push(...read.probes);
    known?.mentions.push(...read.mentions);
    known?.standIns.push(...read.standIns);
    all.set(read.id, known ?? read);
  }
  return [...all.values()];
}

/** Each name is a guarantee's or a probe's. With none, all are chosen. */
export function choose(guarantees: Guarantee[], names: string[]): Probe[] {
  const probes = guarantees.flatMap((guarantee) => guarantee.probes);
  const isNamed = ({ id, guarantee }: Probe, name: string) => name === id || name === guarantee;
  for (const name of names.filter((name) => !probes.some((probe) => isNamed(probe, name)))) {
    const valid = guarantees.find(({ id }) => name.startsWith(`${id}/`))?.probes ?? guarantees;
    throw new InputError(
      `--only ${name}: there is no such guarantee or probe. ${suggest(
        name,
        valid.map(({ id }) => id),
      )}`,
    );
  }
  return probes.filter((probe) => names.length === 0 || names.some((name) => isNamed(probe, name)));
}

/** The probe with each `{name}` filled in. */
export function placed(probe: Probe, places: Record<string, string>): Probe {
  const fill = (whole: string, name: string) => (Object.hasOwn(places, name) ? places[name]! : whole);
  return JSON.parse(JSON.stringify(probe).replace(/(?<!\$)\{(\w+)\}/g, fill)) as Probe;
}
