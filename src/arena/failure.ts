import { InputError } from '../input/error.ts';

const FIXES: [RegExp, string][] = [
  [/^$/, 'Run `ptybout setup`.'],
  [/unknown option/i, 'Install bubblewrap 0.7 or later.'],
  [
    /uid map|RTM_NEWADDR/,
    'On Ubuntu, allow user namespaces: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0',
  ],
  [
    /namespace|mount proc/i,
    'Allow user namespaces (sysctl user.max_user_namespaces), or use a machine or container that does.',
  ],
  [/ptrace/i, 'Allow ptrace (sysctl kernel.yama.ptrace_scope=1), or add --no-trace.'],
];

/** No arena could be made. There is no fallback: a fighter never runs outside one. */
export class SandboxError extends InputError {
  constructor(output: string) {
    const cause = output.trim().split('\n')[0] ?? '';
    const fix = FIXES.find(([pattern]) => pattern.test(cause))?.[1] ?? '';
    super(`no usable sandbox: ${cause || 'bubblewrap did not start'}\n${fix}`.trim());
  }
}

/** The arena is sound, but the program's own check failed in it. */
export class LaunchError extends Error {}
