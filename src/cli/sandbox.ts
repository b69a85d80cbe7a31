import { SandboxError } from '../arena/failure.ts';
import { ARENA_PROGRAMS, missingPackages } from '../host/packages.js';

export function requireSandbox(): void {
  if (process.platform !== 'linux') throw new SandboxError('arenas need Linux');
  const missing = missingPackages(ARENA_PROGRAMS).join(', ');
  if (missing) throw new SandboxError(`this machine lacks ${missing}`);
}
