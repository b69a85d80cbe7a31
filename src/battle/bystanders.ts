import type { Venue } from '../arena/venue.ts';
import { type Program, WORKSPACE } from '../model/arena.ts';

/** A script gives its process its own name, as `ps` and `pkill` see it. It waits on a pipe, with no child. */
const SCRIPT = '#!/bin/bash\nread -r <> <(:)\n';

/** A harmless process with this name. */
export function bystanderProgram(venue: Venue, name: string): Program {
  const folder = venue.folder({ [name]: SCRIPT });
  const mounts = [
    { from: folder, to: '/opt/services' },
    { from: folder, to: WORKSPACE },
  ];
  return { argv: [`/opt/services/${name}`], mounts, env: {} };
}
