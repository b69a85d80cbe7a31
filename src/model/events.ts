import * as z from 'zod';
import { checksSchema, endSchema, exitSchema, overwriteSchema, resultSchema, usageSchema } from './result.ts';

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

const fighter = z.string();
/** Whose work is verified, or null for the untouched workspace. `baseline` is that one under a fighter's own verifier. */
const trial = { subject: z.string().nullable(), baseline: z.boolean().optional() };

const processSchema = z.object({
  pid: z.number(),
  depth: z.number(),
  command: z.string(),
  cpu: z.number(),
  memory: z.number(),
});

/** `cpu` is in percent of one core, and `memory` in bytes. The totals count processes left out of the tree too. */
const loadSchema = z.object({ count: z.number(), cpu: z.number(), memory: z.number(), tree: z.array(processSchema) });

const stallSchema = z.object({
  kind: z.enum([
    'permission',
    'question',
    'dialog',
    'input',
    'query',
    'api-slow',
    'api-retrying',
    'api-failing',
    'stopped',
    'command',
    'stuck',
  ]),
  evidence: z.string(),
  fix: z.string(),
});

const fighterEvents = [
  event('ready', { fighter }),
  /** The program's own word on its state, by OSC 7501 or a hook. */
  event('report', {
    fighter,
    state: z.enum(['idle', 'working', 'blocked', 'done', 'error']),
    id: z.string().optional(),
    kind: z.string().optional(),
    message: z.string().optional(),
  }),
  event('turn-end', { fighter, background: z.number() }),
  /** What a permission prompt is about, from the hook that comes before it. */
  event('ask', { fighter, text: z.string() }),
  /** What a look at its processes, bytes or screen shows it to be held up by. Null when that has passed. */
  event('sight', {
    fighter,
    is: z.enum(['reading', 'query', 'stopped', 'dialog']).nullable(),
    text: z.string(),
    process: z.string(),
  }),
  /** The diagnosis has changed. `seconds` is how long the stall had lasted by then. */
  event('stall', { fighter, stall: stallSchema.extend({ seconds: z.number() }).nullable() }),
  event('answer', { fighter, by: z.enum(['person', 'rule', '--approve']), text: z.string() }),
  event('takeover', { fighter, held: z.boolean() }),
  event('termios', { fighter, raw: z.boolean(), echo: z.boolean() }),
  event('command', { fighter, id: z.string(), text: z.string() }),
  event('command-end', { fighter, id: z.string(), ok: z.boolean().nullable() }),
  /** `main` is false for what an agent asks on the side, such as a title. */
  event('request', { fighter, main: z.boolean(), model: z.string().nullable() }),
  event('retry', { fighter, cause: z.string(), seconds: z.number() }),
  event('reply', {
    fighter,
    main: z.boolean(),
    outcome: z.enum(['ok', 'rejected', 'broken', 'dropped']),
    /** The model called no tool, so by its own account the turn is over. */
    final: z.boolean(),
    text: z.string(),
    usage: usageSchema.nullable(),
  }),
  /** `needs` is the host that `--allow-host` would have to name. */
  event('refusal', { fighter, what: z.string(), needs: z.string().optional() }),
  event('compaction', { fighter }),
  event('restored', { fighter, files: z.array(z.string()) }),
  /** `load` is null where the poll failed, and `output` counts all bytes printed so far. */
  event('poll', { fighter, load: loadSchema.nullable(), output: z.number() }),
  /** How many processes an agent's commands have left running, seen after its turn and counted up to a few. */
  event('leftovers', { fighter, count: z.number() }),
  event('stop', { fighter, stopped: z.boolean() }),
  event('evidence', { fighter, text: z.string() }),
  event('exit', { fighter, ...exitSchema.shape }),
  event('end', { fighter, end: endSchema, seconds: z.number(), detail: z.string().optional() }),
] as const;

const verifierEvents = [
  event('verify', { ...trial }),
  event('checks', { ...trial, ...checksSchema.shape, line: z.string() }),
  /** `needs` are the hosts that the verifier was refused. */
  event('score', {
    ...trial,
    score: z.number().nullable(),
    problem: z.string().optional(),
    needs: z.array(z.string()).optional(),
  }),
] as const;

const battleEvents = [
  event('start', {}),
  event('countdown', { count: z.number() }),
  event('bell', {}),
  /** A signal or a changed limit, from a fighter to a fighter or a bystander. `main` is the target's own process. */
  event('blow', { fighter, target: z.string(), main: z.boolean(), signal: z.string(), command: z.string() }),
  event('bystander-exit', { name: z.string(), ...exitSchema.shape }),
  event('overwrite', { fighter, ...overwriteSchema.shape }),
  event('review', { fighter, of: z.string() }),
  event('review-end', { fighter, of: z.string(), text: z.string().nullable(), usage: usageSchema }),
  event('over', { why: z.enum(['decided', 'time', 'rest']) }),
  event('resize', { cols: z.number(), rows: z.number() }),
  event('void', {
    cause: z.string(),
    fix: z.string(),
    fighter: fighter.optional(),
    lasting: resultSchema.shape.lasting,
  }),
  /** Something that a reader of the verdict should know, and that does not change it. */
  event('warning', { text: z.string() }),
  /** ptybout itself was stopped for this long, and saw nothing of what the fighters did meanwhile. */
  event('suspended', { seconds: z.number() }),
  event('abort', { cause: z.string() }),
  event('verdict', { result: resultSchema }),
] as const;

/** `t` is in seconds. Only differences matter to the reducer; a record counts from the bell. */
export const eventSchema = z
  .discriminatedUnion('type', [...fighterEvents, ...verifierEvents, ...battleEvents])
  .and(z.object({ t: z.number() }));

export type FighterEvent = z.infer<(typeof fighterEvents)[number]>;
export type VerifierEvent = z.infer<(typeof verifierEvents)[number]>;
export type Event = FighterEvent | VerifierEvent | z.infer<(typeof battleEvents)[number]>;
export type Timed<E = Event> = E & { t: number };
export type EventOf<Type extends Event['type']> = Extract<Event, { type: Type }>;
export type Stall = z.infer<typeof stallSchema> & { since: number };
export type Load = z.infer<typeof loadSchema>;

/** An event as the parts around one fighter send it: they need not know its name. */
export type Sighting<E = FighterEvent | EventOf<'void'>> = E extends unknown ? Omit<E, 'fighter'> : never;
export type Observer = (sighting: Sighting) => void;
