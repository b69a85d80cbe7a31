import { spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { constants, homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../input/error.ts';
import { hashFolder } from '../input/hash.ts';
import { CONTAINER, ROOT } from '../input/paths.ts';
import { HOSTNAME } from '../model/arena.ts';
import { type Engine, imageId, runStep } from './engine.ts';
import { imagesFolder } from './images.ts';

const PARTS = ['dist', 'prompts', 'container', 'recordings'];
const ENGINE_FAILED = 125;

/** What of the host the container gets. Each path is at the same place inside, so all arguments stay as they are. */
export interface Crossing {
  args: string[];
  readable: string[];
  writable: string[];
  /** By name only: a value would show in the engine's command line. */
  variables: string[];
  hasTerminal: boolean;
}

/** The image for this very build of ptybout, made on first use. */
export async function ensureImage(engine: Engine, signal: AbortSignal): Promise<string> {
  const base = process.env.PTYBOUT_BASE_IMAGE;
  const hash = createHash('sha256').update(
    JSON.stringify([base, ...PARTS.map((part) => hashFolder(join(ROOT, part)))]),
  );
  const tag = `localhost/ptybout:${hash.digest('hex').slice(0, 16)}`;
  if (await imageId(engine.command, tag)) return tag;

  // A checkout also holds node_modules, and perhaps the user's own files, which the engine has no need to see.
  const context = mkdtempSync(join(tmpdir(), 'ptybout-image-'));
  try {
    for (const part of PARTS) cpSync(join(ROOT, part), join(context, part), { recursive: true });
    const args = [
      'build',
      '--tag',
      tag,
      '--file',
      join(CONTAINER, 'Containerfile'),
      ...(base ? ['--build-arg', `BASE=${base}`] : []),
      context,
    ];
    await runStep(engine, "building ptybout's image, which takes some minutes once", args, { signal });
  } finally {
    rmSync(context, { recursive: true, force: true });
  }
  return tag;
}

/** Runs ptybout in its image, and returns its exit status. */
export async function runInContainer(
  engine: Engine,
  image: string,
  crossing: Crossing,
  signal: AbortSignal,
): Promise<number> {
  const name = `ptybout-${randomBytes(6).toString('hex')}`;
  // An engine's container outlives its client. This removes it once ptybout's end of the pipe closes, however that comes.
  const script = 'read -r _ || for pause in 1 3; do "$0" kill "$1"; "$0" rm --force --volumes "$1"; sleep $pause; done';
  const sweeper = spawn('sh', ['-c', script, engine.command, name], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  const client = spawn(engine.command, runArguments(engine, image, name, crossing), {
    stdio: [crossing.hasTerminal ? 'inherit' : 'ignore', 'inherit', 'inherit'],
  });
  signal.addEventListener('abort', () => client.kill('SIGINT'));

  const [code, killedBy] = (await once(client, 'exit')) as [number | null, NodeJS.Signals];
  sweeper.stdin.end(code === null || code === ENGINE_FAILED ? '' : '\n');
  await once(sweeper, 'exit');
  if (code === ENGINE_FAILED)
    throw new InputError(`${engine.command} could not start the container; its message above says why.`);
  return code ?? 128 + constants.signals[killedBy];
}

export function runArguments(engine: Engine, image: string, name: string, crossing: Crossing): string[] {
  const { readable, writable, variables, hasTerminal } = crossing;
  // Both engines read the value of --mount as a line of CSV.
  const bind = (from: string, to: string, ...flags: string[]) => [
    '--mount',
    ['type=bind', `source=${from}`, `target=${to}`, ...flags].map(csvField).join(','),
  ];
  return [
    ...['run', '--rm', '--name', name, '--pull=never', ...identity(engine), ...leaveRoomForArenas(engine)],
    // Arenas have no network. The gateway has the host's, so that an endpoint on its loopback works as it does natively.
    '--network=host',
    `--hostname=${HOSTNAME}`,
    // The usual Ctrl-P Ctrl-Q would hold back a key that fighters use.
    ...(hasTerminal ? ['--interactive', '--tty', '--detach-keys=ctrl-^,ctrl-^,ctrl-^'] : []),
    ...['--env', `HOME=${homedir()}`, ...variables.flatMap((variable) => ['--env', variable])],
    ...readable.flatMap((path) => bind(path, path, 'readonly')),
    ...writable.flatMap((path) => bind(path, path)),
    ...bind(imagesFolder(), '/var/cache/ptybout/images', 'readonly'),
    // Volumes, because an overlay cannot keep its layers on the container's own overlay.
    ...['--volume', '/var/tmp', '--volume', `ptybout-roots-${process.getuid?.()}:/var/cache/ptybout/roots`],
    ...['--workdir', readable.includes(process.cwd()) ? process.cwd() : '/', image, ...crossing.args],
  ];
}

/** The user inside is the user outside, so that records belong to them. */
function identity({ isPodman, isRootless }: Engine): string[] {
  const [uid, gid] = [process.getuid?.(), process.getgid?.()];
  // Rootless Docker shows the user as root. Root stages an arena's mounts, and watches it from under another id.
  if (uid === 0 || (isRootless && !isPodman)) return ['--user=0:0', '--cap-add=SYS_ADMIN', '--cap-add=SYS_PTRACE'];
  return [`--user=${uid}:${gid}`, '--cap-drop=ALL', ...(isPodman && isRootless ? ['--userns=keep-id'] : [])];
}

/** An arena needs user namespaces and a /proc of its own, which the engines' defaults forbid. */
function leaveRoomForArenas({ isPodman }: Engine): string[] {
  const options = isPodman ? ['unmask=ALL'] : ['systempaths=unconfined', 'seccomp=unconfined'];
  return [...options, 'apparmor=unconfined', 'label=disable'].map((option) => `--security-opt=${option}`);
}

function csvField(text: string): string {
  return /[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
