import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const MAX_BYTES = 2 ** 20;

export interface Score {
  score: number | null;
  problem?: string;
}

/** Call this only when the verifier's arena has ended, so that nothing can swap a file between the look and the read. */
export function readReward(folder: string): Score {
  for (const name of ['reward.json', 'reward.txt']) {
    const text = readPlainFile(join(folder, name));
    if (text !== undefined) return parseReward(name, text);
  }
  return { score: null, problem: 'it wrote no reward.json or reward.txt in /logs/verifier' };
}

export function parseReward(name: string, text: string): Score {
  const score = name.endsWith('.json') ? fromJson(text.trim()) : fromText(text.trim());
  if (typeof score === 'number' && Number.isFinite(score)) return { score };
  const wanted = name.endsWith('.json') ? 'a number under "reward", or under its only key' : 'one number';
  return { score: null, problem: `${name} must hold ${wanted}` };
}

function fromText(text: string): number | undefined {
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : undefined;
}

function fromJson(text: string): unknown {
  try {
    const rewards = JSON.parse(text) as Record<string, unknown>;
    const values = Object.values(rewards);
    return rewards.reward ?? (values.length === 1 ? values[0] : undefined);
  } catch {
    return undefined;
  }
}

/** A link would lead to a file of the host's, and a pipe would never end. */
function readPlainFile(file: string): string | undefined {
  try {
    const stats = lstatSync(file);
    return stats.isFile() && stats.size <= MAX_BYTES ? readFileSync(file, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}
