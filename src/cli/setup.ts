import { DEFAULT_SPECS, parseRoster } from '../fighters/roster.ts';
import { installAgents } from '../host/agents.ts';
import { ARENA_PROGRAMS, installMissing } from '../host/packages.js';
import { causeOf, InputError } from '../input/error.ts';
import { interruption } from './exit.ts';

export default async function setup(): Promise<void> {
  await installMissing(ARENA_PROGRAMS).catch((error) => {
    throw new InputError(causeOf(error));
  });
  const agents = parseRoster(DEFAULT_SPECS).flatMap((fighter) => fighter.package ?? []);
  await installAgents(agents, interruption().signal);
}
