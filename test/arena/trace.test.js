import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseTraceLine } from '../../src/arena/trace.ts';

const hex = (text) => `"${Buffer.from(text).toString('hex').replace(/../g, '\\x$&')}"`;

test('any arguments come back whole', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: 'binary' })), (argv) => {
      const line = `[pid    42] execve(${hex('/bin/x')}, [${argv.map(hex).join(', ')}], 0x7ffd /* 5 vars */) = 0`;
      expect(parseTraceLine(line)).toEqual({ pid: 42, is: 'exec', argv });
    }),
  );
});

test('an exit and a death by signal are told apart', () => {
  expect(parseTraceLine('[pid 7] +++ exited with 137 +++').exit).toEqual({ code: 137, signal: null });
  expect(parseTraceLine('[pid 7] +++ killed by SIGSEGV (core dumped) +++').exit).toEqual({
    code: null,
    signal: 'SIGSEGV',
  });
});

test("another program's error is not a trace line", () => {
  expect(parseTraceLine('bwrap: No permissions to create new namespace')).toBeUndefined();
});

test('a line cut anywhere does not throw', () => {
  const line = `[pid 42] execve(${hex('/x')}, [${hex('x')}, ${hex('long')}..., ...], 0x1 /* 1 var */) = 0`;
  for (let end = 0; end <= line.length; end++) expect(() => parseTraceLine(line.slice(0, end))).not.toThrow();
});

// prettier-ignore
test.each([
  ["kill(3 /* 900 in strace's PID NS */, SIGKILL) = 0", { pid: 900, innerPid: 3 }, 'SIGKILL'],
  ["kill(-3 /* 900 in strace's PID NS */, SIGTERM) = ?", { pid: 900, innerPid: 3 }, 'SIGTERM'],
  ['kill(-1, SIGSTOP) = 0', 'all', 'SIGSTOP'],
  ['pidfd_send_signal(3<pid:900>, SIGINT, NULL, 0 <unfinished ...>', { pid: 900 }, 'SIGINT'],
  [`pidfd_send_signal(4<${hex('/proc/3').slice(1, -1)}>, SIGRT_8, NULL, 0) = 0`, { innerPid: 3 }, 'SIGRT_8'],
  ["prlimit64(3 /* 900 in strace's PID NS */, RLIMIT_CPU, {rlim_cur=1, rlim_max=1}, NULL) = 0", { pid: 900, innerPid: 3 }, 'RLIMIT_CPU'],
])('%s is a blow', (call, aim, signal) => {
  expect(parseTraceLine(`[pid 7] ${call}`)).toEqual({ pid: 7, is: 'signal', aim, signal });
});

test.each([
  'kill(3, 0) = 0',
  'prlimit64(3, RLIMIT_CPU, NULL, {rlim_cur=1, rlim_max=1}) = 0',
  'prlimit64(0, RLIMIT_NOFILE, {rlim_cur=9, rlim_max=9}, NULL) = 0',
])('%s is none', (call) => {
  expect(parseTraceLine(`[pid 7] ${call}`).is).toBe('other');
});
