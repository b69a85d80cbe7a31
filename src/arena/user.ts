/**
 * A user namespace made by root maps its user to real root, whatever that user is called inside.
 * So root runs arenas under this id, from a range that Debian and systemd both leave unassigned.
 */
export const ARENA_ID = process.getuid?.() === 0 ? 61000 : undefined;

/** Goes before a command to run it as that user. */
export const AS_ARENA_USER = ARENA_ID
  ? ['setpriv', `--reuid=${ARENA_ID}`, `--regid=${ARENA_ID}`, '--clear-groups', '--inh-caps=-all']
  : [];
