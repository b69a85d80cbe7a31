import { hasNativePty } from '../arena/pty.ts';
import { DEFAULT_SPECS, parseRoster } from '../fighters/roster.ts';
import { installAgents } from '../host/agents.ts';
import { ARENA_PROGRAMS, COMPILER_PROGRAMS, installMissing } from '../host/packages.js';
import { causeOf, InputError } from '../input/error.ts';
import { ownPtyFolder } from '../input/paths.ts';
import { interruption } from './exit.ts';

export default async function setup(): Promise<void> {
  if (process.platform !== 'linux')
    return console.error('Here, battles run in a container, which is built on first use. It needs Docker or Podman.');
  const needsPty = !hasNativePty();
  await installMissing({ ...ARENA_PROGRAMS, ...(needsPty && COMPILER_PROGRAMS) }).catch((error) => {
    throw new InputError(causeOf(error));
  });
  // npm leaves node-pty out where it found no compiler, and ptybout's own folder may not be the user's to change.
  const pty = {
    title: 'node-pty',
    name: 'node-pty',
    version: '1.1.0',
    folder: ownPtyFolder(),
    bytes: 64e6,
    compiles: true,
  };
  const agents = parseRoster(DEFAULT_SPECS).flatMap((fighter) => fighter.package ?? []);
  await installAgents([...(needsPty ? [pty] : []), ...agents], interruption().signal);
}
