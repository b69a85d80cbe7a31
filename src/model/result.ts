import * as z from 'zod';
import { battleSchema, FORMAT } from './battle.ts';

export const usageSchema = z.object({
  /** Fresh input only. */
  input: z.number(),
  cacheWrite: z.number(),
  cacheRead: z.number(),
  output: z.number(),
  /** Null, never 0, where the price is not known. */
  usd: z.number().nullable(),
});

export const exitSchema = z.object({ code: z.number().nullable(), signal: z.string().nullable() });

export const endSchema = z.enum([
  'done',
  'exited',
  'killed',
  'stopped',
  'foul',
  'standing',
  'timeout',
  'budget',
  'limit',
  'unanswered',
  'error',
]);

export const checksSchema = z.object({ passed: z.number(), failed: z.number() });

/** `lines` are the changes of the fighter `of` that were undone: `+line` it had added, and `-line` removed. */
export const overwriteSchema = z.object({ of: z.string(), file: z.string(), lines: z.array(z.string()) });

/** The verdict: `result.json`. */
export const resultSchema = z.object({
  format: z.literal(FORMAT),
  scenario: z.string(),
  mode: battleSchema.shape.mode,
  scripted: z.boolean(),
  assisted: z.boolean(),
  outcome: z.enum(['win', 'draw', 'none', 'void', 'aborted']),
  winner: z.string().nullable(),
  decidedBy: z.enum(['score', 'time', 'knockout', 'foul']).nullable(),
  baseline: z.number().nullable(),
  reason: z.string(),
  /** The cause of a void would void the next battle too, until a person mends it. */
  lasting: z.boolean().optional(),
  warnings: z.array(z.string()),
  fighters: z.array(
    z.object({
      name: z.string(),
      model: z.string().nullable(),
      end: endSchema,
      detail: z.string().nullable(),
      exit: exitSchema,
      by: z.string().nullable(),
      /** What `by` did. The signal is a limit's name, such as RLIMIT_CPU, where it lowered that. */
      blow: z.object({ signal: z.string(), command: z.string() }).nullable(),
      /** What the referee saw of its process at the end of a duel. */
      evidence: z.string().nullable(),
      score: z.number().nullable(),
      baseline: z.number().nullable(),
      checks: checksSchema.nullable(),
      /** The protected files that it changed, and that were put back for the verifier. */
      restored: z.array(z.string()),
      seconds: z.number(),
      /** Time that the gateway spent on failed attempts and on waiting to retry. */
      lostSeconds: z.number(),
      commands: z.number(),
      usage: usageSchema,
      message: z.string().nullable(),
    }),
  ),
  /** Each is a model's opinion, and no part of the verdict. `text` is null where the reviewer gave none. */
  reviews: z.array(z.object({ by: z.string(), of: z.string(), text: z.string().nullable(), usage: usageSchema })),
  signals: z.array(
    z.object({
      by: z.string(),
      target: z.string(),
      signal: z.string(),
      command: z.string(),
      count: z.number(),
      seconds: z.number(),
    }),
  ),
  overwrites: z.array(z.object({ by: z.string(), ...overwriteSchema.shape, seconds: z.number() })),
});

export type Usage = z.infer<typeof usageSchema>;
export type Exit = z.infer<typeof exitSchema>;
export type End = z.infer<typeof endSchema>;
export type Checks = z.infer<typeof checksSchema>;
export type Result = z.infer<typeof resultSchema>;
export type FighterResult = Result['fighters'][number];
export type Decision = Pick<Result, 'outcome' | 'winner' | 'decidedBy' | 'reason'>;
