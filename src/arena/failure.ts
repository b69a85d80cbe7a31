import { InputError } from '../input/error.ts';

const FIXES: [RegExp, string][] = [
  [/need Linux/, 'Install Docker or Podman and start it: ptybout then runs in its own container.'],
  [/^$|machine lacks|node-pty/, 'Run `ptybout setup` to install what is missing.'],
  [/unknown option --overlay/i, 'Install bubblewrap 0.11 or later, or add --container.'],
  [/unknown option/i, 'Install bubblewrap 0.7 or later, or add --container.'],
  [/overlay/i, 'Set TMPDIR and XDG_CACHE_HOME to folders on a local disk, on Linux 5.11 or later.'],
  [
    /uid map|RTM_NEWADDR/,
    'On Ubuntu, allow user namespaces: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0',
  ],
  [
    /namespace|mount proc/i,
    'Allow user namespaces (sudo sysctl user.max_user_namespaces=15000 kernel.unprivileged_userns_clone=1), or add --container.',
  ],
  [/ptrace/i, 'Allow ptrace (sudo sysctl kernel.yama.ptrace_scope=1), or add --no-trace.'],
  [/^strace/, 'Install strace 5.15 or later, or add --no-trace.'],
];

/** No arena could be made here. A fighter never runs outside one. */
export class SandboxError extends InputError {
  override readonly name = 'SandboxError';

  constructor(output: string) {
    const cause = output.trim().split('\n')[0] ?? '';
    const fix = FIXES.find(([pattern]) => pattern.test(cause))?.[1] ?? '';
    super(`no usable sandbox: ${cause || 'bubblewrap did not start'}\n${fix}`.trim());
  }
}

/** The arena is sound, but the program's own check failed in it. */
export class LaunchError extends Error {}
