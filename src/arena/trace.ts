import type { Exit } from '../model/result.ts';

export type TraceLine = { pid: number } & (
  { is: 'exec'; argv: string[] } | { is: 'exit'; exit: Exit } | { is: 'other' }
);

/**
 * With seccomp, strace stops a program only at the listed calls. Every string is in hex, so nothing that a
 * fighter names can pass for syntax, and the status filter makes each call one whole line.
 */
export const TRACER = [
  ...['strace', '--follow-forks', '--seccomp-bpf', '--quiet=attach,personality', '-xx', '--string-limit=400'],
  ...['--status=successful,unfinished', '--trace=execve,execveat', '--signal=!SIGCHLD'],
];

/** Undefined for what is not the tracer's: the errors of the programs that set the arena up. */
export function parseTraceLine(line: string): TraceLine | undefined {
  const [, id, rest = ''] = /^(?:\[pid +(\d+)\] )?(.*)$/s.exec(line) ?? [];
  const pid = Number(id ?? 0);

  const exec = /^execve(?:at)?\([^[]*\[([^\]]*)\]/.exec(rest);
  if (exec) return { pid, is: 'exec', argv: [...exec[1]!.matchAll(/"([^"]*)"/g)].map(([, hex]) => fromHex(hex!)) };

  const exit = /^\+\+\+ (?:exited with (\d+)|killed by (\w+))/.exec(rest);
  if (exit) return { pid, is: 'exit', exit: { code: exit[1] ? Number(exit[1]) : null, signal: exit[2] ?? null } };

  return id || /^(\w+\(|\+\+\+|---)/.test(rest) ? { pid, is: 'other' } : undefined;
}

function fromHex(escaped: string): string {
  return Buffer.from(escaped.replaceAll('\\x', ''), 'hex').toString();
}
