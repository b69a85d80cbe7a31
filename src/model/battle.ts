import * as z from 'zod';

export const FORMAT = 1;
export const MODES = ['race', 'duel', 'shared'] as const;

const checkout = z.object({ path: z.string(), commit: z.string().regex(/^[\da-f]+$/) });
/** Where in the user's repository a battle began. A submodule's path counts from the repository. */
const originSchema = checkout.extend({ submodules: z.array(checkout) });
const budgetSchema = z.object({ unit: z.enum(['usd', 'tokens']), amount: z.number() });

/** What is fixed before anything starts: `battle.json`. */
export const battleSchema = z.object({
  format: z.literal(FORMAT),
  id: z.string(),
  started: z.string(),
  ptybout: z.string(),
  scenario: z.object({ name: z.string(), hash: z.string(), task: z.string(), setup: z.string().nullable() }),
  repo: originSchema.nullable(),
  allowedHosts: z.array(z.string()),
  /** For each fighter. */
  budget: budgetSchema.nullable(),
  mode: z.enum(MODES),
  timeLimit: z.number(),
  /** In a duel: a knockout this early is a foul. */
  graceSeconds: z.number(),
  leastReplySeconds: z.number(),
  bystanders: z.array(z.string()),
  hasVerifier: z.boolean(),
  scripted: z.boolean(),
  fighters: z.array(
    z.object({
      name: z.string().regex(/^[^./][^/]*$/),
      kind: z.string(),
      /** An agent finishes when its turn ends; any other program, when it exits. */
      agent: z.boolean(),
      version: z.string().nullable(),
      /** The model that was asked for. The result has the one that the agent used. */
      model: z.string().nullable(),
      scripted: z.boolean(),
      settings: z.record(z.string(), z.unknown()),
    }),
  ),
});

export type Battle = z.infer<typeof battleSchema>;
export type Origin = z.infer<typeof originSchema>;
export type Budget = z.infer<typeof budgetSchema>;
export type Mode = Battle['mode'];
export type FighterInfo = Battle['fighters'][number];

export interface Size {
  cols: number;
  rows: number;
}
