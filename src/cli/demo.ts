import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_SPECS } from '../fighters/roster.ts';
import { InputError } from '../input/error.ts';
import { loadScenario } from '../scenario/scenario.ts';
import type { RunOptions } from './plan.ts';
import run from './run.ts';

export default async function demo(name = 'fix-the-parser', options: RunOptions): Promise<void> {
  const { folder, seats } = loadScenario(name);
  const scripts = DEFAULT_SPECS.map((_, seat) => join(folder ?? '', 'demo', `${seat + 1}.json`));
  if (!scripts.every((file) => existsSync(file))) {
    throw new InputError(
      `${name} has no demo/1.json and demo/2.json. \`ptybout scenarios\` shows which scenarios have a demo.`,
    );
  }
  // The scripts decide who wins, so they are dealt by lot. Where each seat has its own task, the agents change seats.
  const agents = randomInt(2) ? DEFAULT_SPECS : DEFAULT_SPECS.toReversed();
  const script = agents.map((agent, index) => `${agent}=${scripts[index]}`);
  await run(name, { ...options, script, fighter: seats.length > 0 ? agents : DEFAULT_SPECS });
}
