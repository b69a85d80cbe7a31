// A program of its own, which runs in an arena: it makes the protected parts of /app what they are in /start.
import * as fs from 'node:fs';
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import ignore from 'ignore';
import { restoreKeys } from './manifests.ts';
import { CACHES, DEPENDENCY_LISTS, PROTECTED_KEYS } from './patterns.ts';
import type { Findings, Rules } from './protect.ts';

const rules = JSON.parse(fs.readFileSync('/battle/rules.json', 'utf8')) as Rules;
const findings: Findings = { touched: [], dependenciesChanged: false };
const installed = new Set(rules.installed);

/** Paths are bytes, held as latin1, since a fighter can give a file any name. */
const inStart = (path: string) => Buffer.from(`/start/${path}`, 'latin1');
const inApp = (path: string) => Buffer.from(`/app/${path}`, 'latin1');
const nameOf = (path: string, stats?: fs.Stats) =>
  Buffer.from(path, 'latin1').toString() + (stats?.isDirectory() ? '/' : '');
const statOf = (path: Buffer) => fs.lstatSync(path, { throwIfNoEntry: false });
const namesIn = (path: Buffer, stats?: fs.Stats) => (stats?.isDirectory() ? fs.readdirSync(path, 'latin1') : []);

function matcher(patterns: string[]): (name: string) => boolean {
  const list = ignore({ allowRelativePaths: true }).add(patterns);
  return (name) => list.ignores(name);
}
const [isProtected, isFreed, isDependencyList, isCache] = [
  rules.protect,
  rules.unprotect,
  DEPENDENCY_LISTS,
  CACHES,
].map(matcher);

function visit(path: string, { present, wasInstalled }: { present: boolean; wasInstalled: boolean }): void {
  const [before, after] = [statOf(inStart(path)), present ? statOf(inApp(path)) : undefined];
  const isFolder = (before ?? after)?.isDirectory();
  const name = nameOf(path, before ?? after);
  const isInstalled = wasInstalled || (installed.has(name) && !isDependencyList!(name));
  if (rules.keepInstalled && (isInstalled || posix.basename(path) === 'node_modules')) return;
  const isGuarded = !isFreed!(name) && (isInstalled || isProtected!(name));
  const differs = () => !isSame(path, before, after);

  if (isGuarded && (before || !isFolder || rules.unprotect.length === 0) && differs()) {
    if (!isCache!(name)) findings.touched.push(name);
    return putBack(path, isInstalled);
  }
  if (isGuarded && isInstalled && before?.isFile() && before.mtimeMs !== after?.mtimeMs) turnBack(path, before);
  if (!isGuarded && !isFolder && isDependencyList!(name) && differs()) restoreManifest(path, name, before, after);
  const children = new Set([...namesIn(inStart(path), before), ...namesIn(inApp(path), after)]);
  for (const child of children)
    visit(`${path}/${child}`, { present: after?.isDirectory() ?? false, wasInstalled: isInstalled });
}

/** Two folders count as the same here: their contents are visited in turn. */
function isSame(path: string, before?: fs.Stats, after?: fs.Stats): boolean {
  if (!before || !after || before.isDirectory()) return before?.isDirectory() === after?.isDirectory();
  if (before.mode !== after.mode || before.size !== after.size) return false;
  const read = (file: Buffer) =>
    before.isSymbolicLink() ? fs.readlinkSync(file) : before.isFile() && fs.readFileSync(file);
  return isDeepStrictEqual(read(inStart(path)), read(inApp(path)));
}

function restoreManifest(path: string, name: string, before?: fs.Stats, after?: fs.Stats): void {
  const keys = PROTECTED_KEYS[posix.basename(path)];
  if (!keys || isFreed!(name) || (before && !before.isFile())) return void (findings.dependenciesChanged = true);
  const text = (file: Buffer, stats?: fs.Stats) => (stats?.isFile() ? fs.readFileSync(file, 'utf8') : undefined);
  const outcome = restoreKeys(name, keys, text(inStart(path), before), text(inApp(path), after));
  findings.dependenciesChanged ||= outcome.dependenciesChanged;
  findings.touched.push(...outcome.touched);
  if (outcome.touched.length === 0) return;
  makeRoom(path);
  if (outcome.text !== undefined) fs.writeFileSync(inApp(path), outcome.text);
}

function putBack(path: string, isInstalled: boolean): void {
  makeRoom(path);
  if (statOf(inStart(path))) copy('/start', path, isInstalled);
}

/** Leaves real folders above the path, and nothing at it. */
function makeRoom(path: string): void {
  makeFolder(posix.dirname(path));
  fs.rmSync(inApp(path), { recursive: true, force: true });
}

function makeFolder(path: string): void {
  if (path === '.') return;
  makeFolder(posix.dirname(path));
  if (statOf(inApp(path))?.isDirectory()) return;
  fs.rmSync(inApp(path), { force: true });
  fs.mkdirSync(inApp(path));
}

/**
 * Build tools go by times. What the set-up built must stay older than the fighter's sources, while a test that is put
 * back is newer than all that the fighter built from its own version of it.
 */
function turnBack(path: string, { atime, mtime }: fs.Stats): void {
  fs.utimesSync(inApp(path), atime, mtime);
}

/** Folders merge; anything else takes the place of what is there. */
function copy(root: string, path: string, wasInstalled = false): void {
  const source = Buffer.from(`${root}/${path}`, 'latin1');
  const stats = fs.lstatSync(source);
  const isInstalled = wasInstalled || (root === '/start' && installed.has(nameOf(path, stats)));
  if (stats.isDirectory()) makeFolder(path);
  else fs.rmSync(inApp(path), { recursive: true, force: true });
  if (stats.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(source, 'buffer'), inApp(path));
  if (stats.isFile()) fs.copyFileSync(source, inApp(path));
  if (stats.isFile() && isInstalled) turnBack(path, stats);
  for (const child of namesIn(source, stats)) copy(root, `${path}/${child}`, isInstalled);
}

const top = (...roots: string[]) =>
  new Set(roots.flatMap((root) => fs.readdirSync(root, 'latin1')).filter((name) => name !== '.git'));
for (const name of top('/start', '/app')) visit(name, { present: true, wasInstalled: false });
for (const name of top('/tests')) copy('/tests', name);
console.log(JSON.stringify(findings));
