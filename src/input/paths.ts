import { homedir } from 'node:os';
import { isAbsolute, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

/** This module runs from src/input/ in tests, and from the bundle in dist/ otherwise. */
export const ROOT = fileURLToPath(new URL(import.meta.url.endsWith('.ts') ? '../..' : '..', import.meta.url));

export const PROMPTS = join(ROOT, 'prompts');
export const CONTAINER = join(ROOT, 'container');
export const RECORDINGS = join(ROOT, 'recordings');
export const BUILT = join(ROOT, 'dist');

export const configFolder = () => xdgFolder('XDG_CONFIG_HOME', '.config');
export const cacheFolder = () => xdgFolder('XDG_CACHE_HOME', '.cache');
/** Where `ptybout setup` builds node-pty, if npm did not. */
export const ownPtyFolder = () => join(cacheFolder(), `node-pty-${process.arch}`);
export const stateFolder = () => xdgFolder('XDG_STATE_HOME', '.local/state');

/** The XDG specification says to ignore a relative path. */
function xdgFolder(variable: string, fallback: string): string {
  const folder = process.env[variable] ?? '';
  return join(isAbsolute(folder) ? folder : join(homedir(), fallback), 'ptybout');
}

export function isWithin(folder: string, path: string): boolean {
  return !/^\.\.($|\/)/.test(relative(folder, path));
}
