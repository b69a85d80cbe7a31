/** Arenas see only the system's own folders, so a program elsewhere on the user's PATH does not count. */
export const SYSTEM_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
