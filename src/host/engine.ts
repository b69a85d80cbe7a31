import { InputError } from '../input/error.ts';
import { cleanLines } from '../model/format.ts';

export const IN_CONTAINER = process.env.PTYBOUT_IN_CONTAINER === '1';
export const NO_ENGINE = 'Install Podman or Docker and start it, or name one in PTYBOUT_ENGINE.';

const ANSWER_MS = 20_000;
const SHOWN_LINES = 15;

/** Docker or Podman. They supply a Linux to run in and file systems for tasks, and never an arena. */
export interface Engine {
  command: string;
  isPodman: boolean;
  isRootless: boolean;
}

/** The first engine that really answers: a client may be installed with nothing behind it. */
export async function findEngine(): Promise<Engine | undefined> {
  if (IN_CONTAINER) return undefined;
  const { execa } = await import('execa');
  for (const command of candidates()) {
    const { failed, stdout } = await execa(command, ['info', '--format', '{{json .}}'], {
      reject: false,
      timeout: ANSWER_MS,
    });
    if (failed || stdout.includes('"ServerErrors"')) continue;
    // `docker` is often Podman under another name.
    return {
      command,
      isPodman: stdout.includes('"buildahVersion"'),
      isRootless: /"rootless":\s*true|name=rootless/.test(stdout),
    };
  }
  return undefined;
}

export function candidates(): string[] {
  return process.env.PTYBOUT_ENGINE ? [process.env.PTYBOUT_ENGINE] : ['podman', 'docker'];
}

/** The id of an image that the engine already has. */
export async function imageId(command: string, image: string): Promise<string | undefined> {
  const { execa } = await import('execa');
  const { failed, stdout } = await execa(command, ['image', 'inspect', '--format', '{{.Id}}', image], {
    reject: false,
    timeout: ANSWER_MS,
  });
  return failed ? undefined : stdout.replace('sha256:', '');
}

/** A long step of the engine's, such as a build. Its own steps are shown as they begin, and its last lines if it fails. */
export async function runStep(
  { command }: Engine,
  label: string,
  args: string[],
  options: { signal: AbortSignal; seconds?: number },
): Promise<void> {
  const { execa } = await import('execa');
  console.error(`${cleanLines(label)}…`);
  const timeout = options.seconds && Math.round(options.seconds * 1000);
  const step = execa(command, args, {
    all: true,
    buffer: false,
    reject: false,
    stdin: 'ignore',
    cancelSignal: options.signal,
    timeout,
  });
  let last: string[] = [];
  for await (const line of step.iterable({ from: 'all' })) {
    last = [...last.slice(1 - SHOWN_LINES), line];
    if (/^(STEP \d|Step \d|#\d+ \[.*\d\/\d)/.test(line)) console.error(`  ${cleanLines(line).slice(0, 76)}`);
  }
  const { failed, timedOut } = await step;
  options.signal.throwIfAborted();
  if (failed)
    throw new InputError(`${label} ${timedOut ? `took over ${options.seconds} s` : 'failed'}:\n  ${last.join('\n  ')}`);
}
