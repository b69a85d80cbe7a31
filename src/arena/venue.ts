import type { ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, chownSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { causeOf, InputError } from '../input/error.ts';
import { CONTAINER, isWithin, PROMPTS, stateFolder } from '../input/paths.ts';
import { HOME, type Mount, type Place, TOOLS } from '../model/arena.ts';
import { Arena } from './arena.ts';
import { closed, shell, start } from './spawn.ts';
import { ARENA_ID } from './user.ts';
import { nodeMounts, SYSTEM_SETTINGS } from './view.ts';

export interface VenueOptions {
  /** What the user gives to every arena. */
  mounts: Mount[];
  env: Record<string, string>;
  /** Host folders that no mount may reveal. */
  hidden: string[];
}

const ETC_FILES = {
  passwd: `fighter:x:1000:1000::${HOME}:/bin/bash\nnobody:x:65534:65534::/nonexistent:/usr/sbin/nologin\n`,
  group: 'fighter:x:1000:\nnogroup:x:65534:\n',
  hosts: '127.0.0.1 localhost arena\n::1 localhost\n',
};
const TOOL_FILES = ['enter', 'hook', 'guard', 'patch', 'grade.mjs', 'bin/untrusted'];

const GIVE = ARENA_ID === undefined ? '' : `chown -hR ${ARENA_ID}:${ARENA_ID} "$2"`;

// It waits for the monitor's end of the pipe to close, so it also cleans up after a monitor that was killed.
// The pause is for fighters that are still dying then, and the second try for folders that were made unreadable.
const SWEEPER = 'read -r _ || sleep .3; rm -rf "$0" || { chmod -R u+rwx "$0"; rm -rf "$0"; }';

/** What all the arenas of one battle share: a scratch folder, and the mounts that each of them gets. */
export class Venue {
  readonly mounts: Mount[];
  /** An image has its own. */
  readonly accounts: Mount[];
  readonly env: Record<string, string>;
  readonly hidden: string[];
  /** Open to the arenas' user, unlike the folder around it. */
  readonly scratch: string;
  private readonly jobArenas = new Map<string, Promise<Arena>>();
  private readonly sweeper: ChildProcess;
  private readonly swept: Promise<void>;
  private count = 0;
  private isClosed = false;

  constructor(options: VenueOptions) {
    // The sweeper comes before its folder, so that there is no instant at which a kill would leave that behind.
    const outer = resolve(tmpdir(), `ptybout-${randomBytes(6).toString('hex')}`);
    this.sweeper = start(['sh', '-c', SWEEPER, outer], { stdio: ['pipe', 'ignore', 'ignore'] });
    this.swept = closed(this.sweeper);
    try {
      mkdirSync(outer, 0o700);
    } catch (error) {
      this.sweeper.kill();
      throw new InputError(
        `cannot make a scratch folder in ${tmpdir()}: ${causeOf(error)}. Set TMPDIR to another place.`,
      );
    }
    makeOwned((this.scratch = join(outer, '0')));
    this.env = options.env;
    this.hidden = [...options.hidden, ...SYSTEM_SETTINGS, outer, PROMPTS, stateFolder(), homedir()];

    const etc = this.folder(ETC_FILES);
    const tools = Object.fromEntries(TOOL_FILES.map((name) => [name, readFileSync(join(CONTAINER, name), 'utf8')]));
    const inEtc = (name: string) => ({ from: join(etc, name), to: `/etc/${name}` });
    this.accounts = ['passwd', 'group'].map(inEtc);
    this.mounts = [inEtc('hosts'), { from: this.folder(tools), to: TOOLS }, ...nodeMounts(), ...options.mounts];
  }

  /** A new folder that belongs to the arenas' user, with these files in it. A name that ends in / is a folder. */
  folder(files: Record<string, string | Buffer> = {}): string {
    const folder = this.newPath();
    makeOwned(folder);
    for (const [name, content] of Object.entries(files)) {
      const file = join(folder, name);
      let parent = folder;
      for (const part of name.split('/').slice(0, -1)) makeOwned((parent = join(parent, part)));
      if (name.endsWith('/')) continue;
      writeFileSync(file, content);
      chmodSync(file, /^(#!|\x7fELF)/.test(content.slice(0, 4).toString()) ? 0o755 : 0o644);
      own(file);
    }
    return folder;
  }

  /** A copy of one of the user's folders, writable by the arenas' user whatever its permissions were. */
  async import(source: string, links: 'keep' | 'follow'): Promise<string> {
    const folder = this.newPath();
    const copy = `cp -R ${links === 'keep' ? '-P' : '-L'} --preserve=mode,timestamps --reflink=auto "$1/." "$2"`;
    await shell(`${copy}; chmod -R u+rwX,ug-s "$2"; ${GIVE}`, source, folder).catch((error) => {
      throw new InputError(`cannot copy ${source}: ${causeOf(error)}.`);
    });
    return folder;
  }

  /** A copy of a folder from `import` that no fighter has had. */
  async clone(source: string): Promise<string> {
    const folder = this.newPath();
    await shell('cp -a --reflink=auto "$1" "$2"', source, folder);
    return folder;
  }

  /** Copies into a folder what it does not have yet. */
  async fill(folder: string, source: string): Promise<void> {
    await shell('tar -C "$1" -cf - . | tar -C "$2" --skip-old-files -xpf -', source, folder);
  }

  /** The host's paths, other than the venue's own folders, that an arena mounts for these programs. */
  outsideSources(programs: Place[]): string[] {
    const mounts = [...this.mounts, ...programs.flatMap((program) => program.mounts)];
    const paths = mounts.flatMap(({ from, below = [] }) => [from, ...below]);
    return [...new Set(paths)].filter((path) => !isWithin(this.scratch, path));
  }

  /** Jobs that mount the same things of the host's start from one arena, which saves each the cost of opening one. */
  arenaForJob(program: Place): Promise<Arena> {
    if (this.isClosed) throw new Error('the battle is over');
    const key = JSON.stringify(this.outsideSources([program]));
    if (!this.jobArenas.has(key)) this.jobArenas.set(key, Arena.open(this, [program], 'jobs'));
    return this.jobArenas.get(key)!;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.allSettled([...this.jobArenas.values()].map(async (arena) => (await arena).close()));
    this.sweeper.stdin?.on('error', () => {}).end('\n');
    await this.swept;
  }

  /** Numbers and not names, because a fighter can read where its mounts come from. */
  private newPath(): string {
    return join(this.scratch, String(this.count++));
  }
}

function makeOwned(folder: string): void {
  mkdirSync(folder, { recursive: true });
  chmodSync(folder, 0o755);
  own(folder);
}

function own(path: string): void {
  if (ARENA_ID !== undefined) chownSync(path, ARENA_ID, ARENA_ID);
}
