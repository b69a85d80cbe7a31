import * as z from 'zod';
import { usageSchema } from '../model/result.ts';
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

export function glanceAt(state: State, now: number): Glance {
  return {
    seconds: elapsed(state, now),
    usage: state.fighters.map(({ usage }) => usage).reduce(addUsage, NO_USAGE),
    statuses: state.fighters.map((fighter) => ({ is: statusOf(state, fighter), on: fighter.stall?.kind })),
  };
}
