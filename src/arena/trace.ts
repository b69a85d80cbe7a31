import { posix } from 'node:path';
import type { Mode } from '../model/battle.ts';
import type { Exit } from '../model/result.ts';

/** The process, group or everyone (`all`) that a signal went to. `pid` is the host's, and `innerPid` the arena's. */
export type Aim = 'all' | { pid?: number; innerPid?: number };

export type TraceLine = { pid: number } & (
  | { is: 'exec'; argv: string[] }
  | { is: 'exit'; exit: Exit }
  | { is: 'stop' }
  | { is: 'termios'; device: string; raw: boolean; echo: boolean }
  /** `signal` is a limit's name, such as RLIMIT_CPU, where the process changed another's limit. */
  | { is: 'signal'; aim: Aim; signal: string }
  /** Paths are relative where the call names no folder. `cwd` is there where it shows the working folder. */
  | { is: 'files'; changed: string[]; cwd?: string }
  | { is: 'other' }
);

/** Raw mode and echo are set by ioctl, and show in no byte. */
const EXECS = 'execve,execveat,ioctl';
const SIGNALS = 'kill,tkill,tgkill,pidfd_send_signal,rt_sigqueueinfo,rt_tgsigqueueinfo,prlimit64';
/** A question mark lets strace skip a call that this processor lacks. */
const FILES = '?open,?creat,openat,?rename,?renameat,renameat2,?unlink,unlinkat,truncate';
const CALLS: Record<Mode, string[]> = { race: [EXECS], duel: [EXECS, SIGNALS], shared: [EXECS, SIGNALS, FILES] };

/**
 * With seccomp, strace stops a program only at the calls that the mode needs. Every string is in hex, so nothing
 * that a fighter names can pass for syntax, and the status filter keeps each call's arguments on one line.
 */
export function tracerFor(mode: Mode): string[] {
  return [
    ...['setpriv', '--pdeathsig=KILL', 'strace', '--follow-forks', '--seccomp-bpf', '--quiet=attach,personality'],
    ...['-xx', '--string-limit=400', '--status=successful,unfinished', '--signal=!SIGCHLD'],
    ...['--decode-fds=path,pidfd', ...(mode === 'race' ? [] : ['--decode-pids=pidns'])],
    `--trace=${CALLS[mode].join(',')}`,
  ];
}

/** Undefined for what is not the tracer's: the errors of the programs that set the arena up. */
export function parseTraceLine(line: string): TraceLine | undefined {
  const [, id, rest = ''] = /^(?:\[pid +(\d+)\] )?(.*)$/s.exec(line) ?? [];
  const pid = Number(id ?? 0);

  const exit = /^\+\+\+ (?:exited with (\d+)|killed by (\w+))/.exec(rest);
  if (exit) return { pid, is: 'exit', exit: { code: exit[1] ? Number(exit[1]) : null, signal: exit[2] ?? null } };
  if (rest.startsWith('--- stopped by ')) return { pid, is: 'stop' };

  const [, call = '', args = ''] = /^(\w+)\((.*)$/s.exec(rest) ?? [];
  if (call.startsWith('execve')) return { pid, is: 'exec', argv: stringsIn(/\[[^\]]*/.exec(args)?.[0] ?? '') };
  if (/^(open|creat|rename|unlink|truncate)/.test(call)) return { pid, is: 'files', ...parseFiles(call, args) };
  if (call === 'ioctl') return { pid, ...(parseTermios(args) ?? { is: 'other' }) };
  const signal = call && parseSignal(call, args);
  if (signal) return { pid, is: 'signal', ...signal };
  return id || call || /^(\)|\+\+\+|---)/.test(rest) ? { pid, is: 'other' } : undefined;
}

/** Older versions of strace print the flags as stty does. */
function parseTermios(args: string) {
  const [, device, flags] = /^\d+<([^>]*)>, [^,]*TCSETS\w*, (\{.*)/.exec(args) ?? [];
  if (!flags) return undefined;
  const has = (flag: string) => new RegExp(`(?<!-)\\b${flag}\\b`, 'i').test(flags);
  return { is: 'termios', device: fromHex(device!), raw: !has('icanon'), echo: has('echo') } as const;
}

function parseSignal(call: string, args: string): { aim: Aim; signal: string } | undefined {
  const signal = (call === 'prlimit64' ? /, (RLIMIT_\w+), \{/ : /, (SIG\w+)/).exec(args)?.[1];
  if (!signal) return undefined;
  if (call === 'pidfd_send_signal') {
    const [, pid, path = ''] = /^\d+<(?:pid:(\d+)|([^>]*))>/.exec(args) ?? [];
    return { signal, aim: pid ? { pid: Number(pid) } : { innerPid: Number(posix.basename(fromHex(path))) } };
  }
  const [, inner, host] = /^(-?\d+)(?: \/\* (\d+) in)?/.exec(args) ?? [];
  if (inner === '-1') return { signal, aim: 'all' };
  // 0 is the caller's own group, or for a limit the caller itself.
  if (inner === '0' && call === 'prlimit64') return undefined;
  return { signal, aim: { pid: host ? Number(host) : undefined, innerPid: Math.abs(Number(inner)) } };
}

function parseFiles(call: string, args: string): { changed: string[]; cwd?: string } {
  const cwd = /^AT_FDCWD<([^>]*)>/.exec(args)?.[1];
  const named = [...args.matchAll(/(?:<([^>]*)>, )?"([^"]*)"/g)].map(([, folder, name]) =>
    folder ? posix.resolve(fromHex(folder), fromHex(name!)) : fromHex(name!),
  );
  const opened = /= \d+<([^>]*)>/.exec(args)?.[1];
  const onlyReads = call.startsWith('open') && !/O_WRONLY|O_RDWR|O_TRUNC/.test(args);
  return { changed: onlyReads ? [] : opened ? [fromHex(opened)] : named, cwd: cwd && fromHex(cwd) };
}

function stringsIn(text: string): string[] {
  return [...text.matchAll(/"([^"]*)"/g)].map(([, hex]) => fromHex(hex!));
}

function fromHex(escaped: string): string {
  return Buffer.from(escaped.replaceAll('\\x', ''), 'hex').toString();
}
