import * as z from 'zod';
import { readToml } from '../input/files.ts';
import { type Mode, MODES } from '../model/battle.ts';

export interface Settings {
  summary: string;
  mode: Mode;
  graceSeconds: number;
  leastReplySeconds: number;
  /** Names, in which `{fighter}` stands for each fighter's program. */
  bystanders: string[];
  timeLimit: number;
  verifierSeconds: number;
}

export const MAX_SECONDS = 7 * 24 * 3600;
export const DEFAULTS: Settings = {
  summary: '',
  mode: 'race',
  graceSeconds: 0,
  leastReplySeconds: 0,
  bystanders: [],
  timeLimit: 600,
  verifierSeconds: 600,
};

const timed = z.object({ timeout_sec: z.number().positive().max(MAX_SECONDS).optional() }).optional();

const ours = z
  .strictObject({
    summary: z.string(),
    mode: z.string().toLowerCase().pipe(z.enum(MODES)),
    grace_sec: z.number().min(0).max(MAX_SECONDS),
    min_reply_sec: z.number().min(0).max(120),
    bystanders: z
      .array(z.string().regex(/^(\w|\{fighter\})([\w.-]|\{fighter\})*$/, 'use letters, digits, . _ - and {fighter}.'))
      .max(8),
  })
  .partial();

/** Harbor's task.toml. Its own tables may hold keys that we do not know; ours may not. */
const taskToml = z.object({
  metadata: z.object({ ptybout: ours.optional() }).optional(),
  agent: timed,
  verifier: timed,
});

export function readSettings(file: string): Settings {
  const { metadata, agent, verifier } = readToml(file, taskToml);
  const own = metadata?.ptybout;
  return {
    summary: own?.summary ?? DEFAULTS.summary,
    mode: own?.mode ?? DEFAULTS.mode,
    graceSeconds: own?.grace_sec ?? DEFAULTS.graceSeconds,
    leastReplySeconds: own?.min_reply_sec ?? DEFAULTS.leastReplySeconds,
    bystanders: own?.bystanders ?? DEFAULTS.bystanders,
    timeLimit: agent?.timeout_sec ?? DEFAULTS.timeLimit,
    verifierSeconds: verifier?.timeout_sec ?? DEFAULTS.verifierSeconds,
  };
}
