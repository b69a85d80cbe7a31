import * as z from 'zod';
import { readToml } from '../input/files.ts';

export interface Settings {
  summary: string;
  timeLimit: number;
  verifierSeconds: number;
}

export const MAX_SECONDS = 7 * 24 * 3600;
export const DEFAULTS: Settings = { summary: '', timeLimit: 600, verifierSeconds: 600 };

const timed = z.object({ timeout_sec: z.number().positive().max(MAX_SECONDS).optional() }).optional();

/** Harbor's task.toml. Its own tables may hold keys that we do not know; ours may not. */
const taskToml = z.object({
  metadata: z.object({ ptybout: z.strictObject({ summary: z.string().optional() }).optional() }).optional(),
  agent: timed,
  verifier: timed,
});

export function readSettings(file: string): Settings {
  const { metadata, agent, verifier } = readToml(file, taskToml);
  return {
    summary: metadata?.ptybout?.summary ?? DEFAULTS.summary,
    timeLimit: agent?.timeout_sec ?? DEFAULTS.timeLimit,
    verifierSeconds: verifier?.timeout_sec ?? DEFAULTS.verifierSeconds,
  };
}
