import * as z from 'zod';
import { type Usage, usageSchema } from '../model/result.ts';
import { addUsage, elapsed, NO_USAGE, type State } from '../model/state.ts';
import { statusOf } from '../model/status.ts';

/** What a series knows of a running battle. It is small enough for a worker to send every second. */
export const glanceSchema = z.object({
  seconds: z.number(),
  usage: usageSchema,
  /** By seat. `on` is what a waiting fighter waits for. */
  statuses: z.array(z.object({ is: z.string(), on: z.string().optional() })),
  worker: z.string().optional(),
});

export type Glance = z.infer<typeof glanceSchema>;

/** `wasted` is what earlier workers spent on the battle before they died. */
export function glanceAt(state: State, now: number, wasted = NO_USAGE): Glance {
  return {
    seconds: elapsed(state, now),
    usage: state.fighters.map(({ usage }) => usage).reduce(addUsage, wasted),
    statuses: state.fighters.map((fighter) => ({ is: statusOf(state, fighter), on: fighter.stall?.kind })),
  };
}

/** What a job has cost, by the last word from any of its workers. */
export function spentOn({ progress }: { progress: unknown }): Usage {
  return glanceSchema.safeParse(progress).data?.usage ?? NO_USAGE;
}
