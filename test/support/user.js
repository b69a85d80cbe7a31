import {
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { execa, execaSync } from 'execa';

export const ROOT = resolve(import.meta.dirname, '../..');
export const PROGRAM = join(ROOT, 'dist/ptybout.js');
export const IS_ROOT = process.getuid() === 0;
const ORDINARY_ID = 61001;
/** Where `ptybout setup` has put the agents. */
const CACHE = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
export const AGENTS = join(CACHE, 'ptybout');

/** Someone who runs the built ptybout, with a scratch home and no variable of the real environment. */
export class User {
  #count = 0;

  constructor({ ordinary = false, env = {} } = {}) {
    // Every path has a space and an accent in it, as real ones do.
    this.home = mkdtempSync(join(process.env.PTYBOUT_TEST_FOLDER ?? '/tmp', 'é home-'));
    this.tmp = join(this.home, 'tmp');
    mkdirSync(this.tmp);
    this.env = {
      PATH: '/usr/bin:/bin',
      HOME: this.home,
      TMPDIR: this.tmp,
      XDG_CACHE_HOME: CACHE,
      PTYBOUT_ENGINE: 'false',
      ...env,
    };
    this.command = [process.execPath, PROGRAM];
    if (ordinary && IS_ROOT) this.#dropRoot();
  }

  /** The checkout, Node and the agents may be below root's home, so they are shown to this user under /mnt. */
  #dropRoot() {
    for (const folder of [this.home, this.tmp]) chownSync(folder, ORDINARY_ID, ORDINARY_ID);
    const binds = { checkout: ROOT, 'cache/ptybout': AGENTS, node: dirname(dirname(process.execPath)) };
    this.env.XDG_CACHE_HOME = '/mnt/cache';
    this.command = [
      ...['bwrap', '--die-with-parent', '--dev-bind', '/', '/', '--tmpfs', '/mnt', '--dir', '/mnt/cache'],
      ...Object.entries(binds).flatMap(([name, from]) => ['--ro-bind', from, `/mnt/${name}`]),
      ...['setpriv', `--reuid=${ORDINARY_ID}`, `--regid=${ORDINARY_ID}`, '--clear-groups'],
      ...['/mnt/node/bin/node', '/mnt/checkout/dist/ptybout.js'],
    ];
  }

  /** Writes files in a new folder of the home, and returns the folder. Lists and objects are written as JSON. */
  folder(files = {}) {
    const folder = this.path();
    mkdirSync(folder);
    for (const [name, content] of Object.entries(files)) {
      const text = typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content);
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
      if (String(text).startsWith('#!')) chmodSync(join(folder, name), 0o755);
    }
    return folder;
  }

  /** As `folder`, with the files committed. */
  repo(files) {
    const folder = this.folder(files);
    this.shell(folder, 'git init -q -b trunk . && git add -A && git commit -qm first');
    return folder;
  }

  /** For the user's own files, on the host. */
  shell(cwd, script) {
    const names = ['AUTHOR', 'COMMITTER'].flatMap((who) => [
      [`GIT_${who}_NAME`, 'user'],
      [`GIT_${who}_EMAIL`, 'user@example.invalid'],
    ]);
    return execaSync('bash', ['-ec', script], {
      cwd,
      env: { ...this.env, ...Object.fromEntries(names) },
      extendEnv: false,
      stdin: 'ignore',
    }).stdout;
  }

  path() {
    return join(this.home, `folder ${this.#count++}`);
  }

  /** The options for one fighter from a file, on the scripted model if it has steps. */
  fighter(name, toml, steps, files = {}) {
    const folder = this.folder({ [`${name}.toml`]: toml, steps: steps ?? [], ...files });
    return ['-f', join(folder, `${name}.toml`), ...(steps ? ['--script', `${name}=${join(folder, 'steps')}`] : [])];
  }

  /** The options for agents on the scripted model, from their steps by name. */
  scripted(scripts) {
    const folder = this.folder(scripts);
    return Object.keys(scripts).flatMap((name) => ['-f', name, '--script', `${name}=${join(folder, name)}`]);
  }

  ptybout(args, options = {}) {
    const [program, ...rest] = this.command;
    const env = { ...this.env, ...options.env };
    return execa(program, [...rest, ...args], {
      cwd: this.home,
      reject: false,
      stdin: 'ignore',
      ...options,
      env,
      extendEnv: false,
    });
  }

  /** Starts a battle. Its record can be read while `finished` is pending. */
  start(args, options) {
    const record = new Record(this, this.path());
    const process = this.ptybout(['run', '--json', '--out', record.folder, ...args], options);
    const finished = process.then(({ exitCode, stdout, stderr }) => {
      if (!stdout) throw new Error(`ptybout exited with ${exitCode}: ${stderr}`);
      const result = JSON.parse(stdout);
      const fighters = Object.fromEntries(result.fighters.map((fighter) => [fighter.name, fighter]));
      return Object.assign(record, { exitCode, result, fighters });
    });
    finished.catch(() => {});
    return { process, record, finished };
  }

  battle(args, options) {
    return this.start(args, options).finished;
  }
}

export class Record {
  constructor(user, folder) {
    Object.assign(this, { user, folder });
  }

  text(name) {
    return existsSync(join(this.folder, name)) ? readFileSync(join(this.folder, name), 'utf8') : '';
  }

  /** The exact bytes, without the header line. */
  bytes(name) {
    const bytes = readFileSync(join(this.folder, name));
    return bytes.subarray(bytes.indexOf('\n') + 1);
  }

  output(fighter) {
    return this.text(`${fighter}.out`).replace(/^.*\n/, '').replaceAll('\r\n', '\n');
  }

  events(type, fighter) {
    const events = this.text('events.jsonl')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
    return events.filter((event) => (!type || event.type === type) && (!fighter || event.fighter === fighter));
  }

  everything() {
    return readdirSync(this.folder)
      .map((name) => this.text(name))
      .join('\n');
  }

  async screen(...args) {
    return (await this.user.ptybout(['screen', this.folder, ...args])).stdout;
  }
}

/** The options for `cmd:` fighters, from their commands by name. */
export function programs(commands) {
  return Object.entries(commands).flatMap(([name, command]) => ['-f', `${name}=cmd:${command}`]);
}

/** The host's processes whose command line, or other file in /proc, holds the text. */
export function processesWith(text, file = 'cmdline') {
  return readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/${file}`, 'utf8').includes(text);
    } catch {
      return false;
    }
  });
}

/** The processes that name the user's folder for temporary files, or have a part of it mounted. */
export function processesOf({ tmp }) {
  return [...processesWith(tmp), ...processesWith(tmp.split(' ').at(-1), 'mountinfo')];
}

/** Shell that goes no further outside an arena. A command that signals broadly or fills a limit starts with it. */
export const IN_ARENA = '[ "$(hostname)" = arena -a -f /battle/task.md -a "$(cat /proc/1/comm)" = cat ] || exit 99;';

/** Shell that prints a sum of every name, mode, time and byte below the working folder. */
export const FINGERPRINT =
  "{ find . -printf '%p %m %T@ %l\\n' | sort; find . -type f -print0 | sort -z | xargs -0 cat; } | sha256sum";
