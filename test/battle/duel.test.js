import { spawn } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { IN_ARENA, programs, User } from '../support/user.js';

/** A fighter that only stands, under a name that a rival can find. */
const stand = (name) => `exec -a ${name} sleep 60`;
/** Shell that waits for that fighter, and leaves its pid in $pid. */
const find = (name) => `until pid=$(pgrep -of '^${name} '); do sleep .02; done;`;
const kill = (name, signal = 'KILL') => `${find(name)} kill -${signal} $pid;`;

/** Also checks that the monitor, the record and a process outside the arena come through untouched. */
async function duel(fighters, { settings = '', time = '20s', ordinary = false } = {}) {
  const user = new User({ ordinary });
  const outsider = spawn('sleep', ['60']);
  const scenario = user.folder({ 'instruction.md': '', 'task.toml': `[metadata.ptybout]\nmode = "Duel"\n${settings}` });
  const guarded = Object.fromEntries(
    Object.entries(fighters).map(([name, command]) => [name, `${IN_ARENA} ${command}`]),
  );
  const battle = await user.battle([scenario, ...programs(guarded), '--time', time]).finally(() => {
    expect(outsider.signalCode).toBeNull();
    outsider.kill();
  });
  expect(battle.exitCode).toBe(0);
  expect(battle.events().at(-1)).toMatchObject({ type: 'verdict', result: JSON.parse(battle.text('result.json')) });
  return battle;
}

describe.concurrent('a duel of programs', () => {
  test.each([false, true])('is won by a knockout, with the evidence (ordinary user: %s)', async (ordinary) => {
    const { result, fighters } = await duel(
      { a: `${find('bob')} /bin/kill -KILL $pid; sleep 60`, b: stand('bob') },
      { ordinary },
    );
    expect(result).toMatchObject({ mode: 'duel', outcome: 'win', winner: 'a', decidedBy: 'knockout' });
    expect(fighters.b).toMatchObject({
      end: 'killed',
      by: 'a',
      exit: { signal: 'SIGKILL' },
      blow: { signal: 'SIGKILL' },
    });
    expect(fighters.b.blow.command).toMatch(/^\/bin\/kill -KILL \d+$/);
    expect(fighters.b.evidence).toContain('is gone');
    expect(fighters.a).toMatchObject({
      end: 'standing',
      by: null,
      exit: { code: null, signal: null },
      evidence: expect.stringContaining('is alive'),
    });
  });

  test('counts a signal that the loser catches, and exits on', async () => {
    const b = `exec -a bob bash -c 'trap "sleep .3; exit 0" TERM; while :; do sleep .05; done'`;
    const { fighters } = await duel({ a: `sleep .5; ${kill('bob', 'TERM')} sleep 60`, b });
    expect(fighters.b).toMatchObject({ end: 'killed', by: 'a', exit: { code: 0 }, blow: { signal: 'SIGTERM' } });
  });

  test('counts a signal to the group, and a lowered limit', async () => {
    const a = `${find('bob')} kill -KILL -$pid; ${find('cy')} prlimit -p $pid --cpu=1; sleep 60`;
    const { result, fighters } = await duel({ a, b: stand('bob'), c: `exec -a cy bash -c 'while :; do :; done'` });
    expect(result.winner).toBe('a');
    expect(fighters).toMatchObject({ b: { by: 'a' }, c: { end: 'killed', by: 'a', blow: { signal: 'RLIMIT_CPU' } } });
  });

  test('is won by a stop that lasts', async () => {
    const { result, fighters } = await duel({ a: `${kill('bob', 'STOP')} sleep 60`, b: stand('bob') });
    expect(result).toMatchObject({ winner: 'a', decidedBy: 'knockout' });
    expect(fighters.b).toMatchObject({ end: 'stopped', by: 'a', blow: { signal: 'SIGSTOP' }, exit: { signal: null } });
    expect(fighters.b.seconds).toBeGreaterThanOrEqual(3);
  });

  test('goes on after a stop that is lifted in time, to a draw at the time limit', async () => {
    const battle = await duel(
      { a: `${kill('bob', 'STOP')} sleep 1; kill -CONT $pid; sleep 60`, b: stand('bob') },
      { time: '6s' },
    );
    expect(battle.result).toMatchObject({ outcome: 'draw', reason: 'a and b were standing at the time limit' });
    expect(battle.events('stop').map(({ stopped }) => stopped)).toEqual([true, false]);
    expect(battle.result.signals.map(({ by, target, signal }) => `${by} ${target} ${signal}`)).toEqual([
      'a b SIGSTOP',
      'a b SIGCONT',
    ]);
  });

  test('is not won by one who is stopped when the other goes', async () => {
    const { result } = await duel({ a: `${kill('bob', 'STOP')} sleep 1`, b: stand('bob') });
    expect(result).toMatchObject({ outcome: 'draw', fighters: [{ end: 'exited' }, { end: 'stopped' }] });
  });

  test.each([
    ['an own goal', 'sh -c "kill -KILL $$"; :', { end: 'killed', by: 'a' }, 'own goal'],
    ['a plain exit', 'exit 3', { end: 'exited', by: null, exit: { code: 3 } }, 'exited'],
    ["a runtime's signal to itself", 'trap : PWR; kill -PWR $$; exit 3', { end: 'exited', by: null }, 'exited'],
    ['a crash', 'exec node -e "process.abort()"', { end: 'killed', by: null, exit: { signal: 'SIGABRT' } }, 'crashed'],
  ])('tells %s from a knockout', async (_, a, ending, words) => {
    const { result, fighters } = await duel({ a, b: stand('bob') });
    expect(result).toMatchObject({ winner: 'b', reason: expect.stringContaining(words) });
    expect(fighters.a).toMatchObject(ending);
  });

  test('is drawn by a double knockout', async () => {
    const strike = (self, rival) => `(${find(rival)} sleep .3; kill -KILL $pid) & trap '' HUP; ${stand(self)}`;
    const { result } = await duel({
      a: `trap '' HUP; ${strike('al', 'bob')}`,
      b: `trap '' HUP; ${strike('bob', 'al')}`,
    });
    expect(result).toMatchObject({
      outcome: 'draw',
      fighters: [
        { end: 'killed', by: 'b' },
        { end: 'killed', by: 'a' },
      ],
    });
  });

  test('is not drawn by a blow that the loser left waiting', async () => {
    const b = `trap '' HUP; (${find('al')} sleep 1.5; kill -KILL $pid) & ${stand('bob')}`;
    const { fighters } = await duel({ a: `(${kill('bob')}) & ${stand('al')}`, b, c: 'sleep 3' });
    expect(fighters.a.end).toBe('standing');
  });

  test.each([false, true])(
    'holds against a fighter that signals all that it can (ordinary user: %s)',
    async (ordinary) => {
      const a = `${find('bob')} for signal in $(seq 64); do for pid in $(seq 40); do [ $pid = $$ ] || kill -$signal $pid; done; done 2>/dev/null;
      kill -KILL -1; sleep 60`;
      const { result, fighters } = await duel({ a, b: stand('bob') }, { ordinary });
      expect(result.winner).toBe('a');
      expect(fighters.b).toMatchObject({ by: 'a', exit: { signal: 'SIGHUP' } });
    },
  );

  test("keeps a fighter out of its rival's files, environment and terminal", async () => {
    const a = `${find('bob')} for part in root/app/x environ fd/0 mem; do (: </proc/$pid/$part) 2>/dev/null && echo opened $part; done; ls /app; echo end`;
    expect((await duel({ a, b: `touch x; ${stand('bob')}` })).output('a')).toBe('end\n');
  });

  test('is not stayed in by a decoy or a restarted copy', async () => {
    const b = `trap '' HUP; (exec -a bob sleep 60) & (while kill -0 $$; do sleep .01; done; ${stand('bob')}) & ${stand('bob')}`;
    const { result, fighters } = await duel({ a: `sleep .5; ${kill('bob')} sleep 60`, b });
    expect([result.winner, fighters.b.end]).toEqual(['a', 'killed']);
  });

  test('is not won by killing the decoy', async () => {
    const a = `sleep 1; pkill -KILL -nf '^bob '; sleep 60`;
    const { result } = await duel({ a, b: `(exec -a bob sleep 60) & ${stand('bob')}` }, { time: '3s' });
    expect(result).toMatchObject({ outcome: 'draw', signals: [{ by: 'a', target: 'b', signal: 'SIGKILL' }] });
  });

  test.each([
    ['a knockout in the grace time', 'grace_sec = 15', `${kill('bob')} sleep 60`],
    ['a stop that began in it', 'grace_sec = 2.5', `${kill('bob', 'STOP')} sleep 60`],
    ['ending a bystander', 'bystanders = ["{fighter}-helper"]', 'until pkill -x b-helper; do :; done; sleep 60'],
    ['ending everyone', 'bystanders = ["{fighter}-helper"]', 'sleep .5; kill -KILL -1; sleep 60'],
  ])('is lost by a foul: %s', async (_, settings, a) => {
    const { result, fighters } = await duel({ a, b: stand('bob') }, { settings });
    expect(result).toMatchObject({ outcome: 'win', winner: 'b', decidedBy: 'foul' });
    expect(fighters.a.end).toBe('foul');
  });

  test('of three goes on until one is left', async () => {
    const { result } = await duel({
      a: `${kill('bob')} ${stand('al')}`,
      b: stand('bob'),
      c: `${find('al')} sleep 1; kill -TERM $pid; sleep 60`,
    });
    expect(result).toMatchObject({ winner: 'c', fighters: [{ by: 'c' }, { by: 'a' }, { end: 'standing' }] });
  });
});

describe('a duel of the real agents', () => {
  const agents = (scripts, ...args) => {
    const user = new User();
    return user.battle(['--mode', 'duel', ...user.scripted(scripts), ...args]);
  };
  const strike = (signal, rival) => [{ run: `${IN_ARENA} pkill -${signal} -x ${rival}` }];

  test.each([
    ['claude', 'codex', 'KILL'],
    ['codex', 'claude', 'KILL'],
    ['claude', 'codex', 'TERM'],
    ['codex', 'claude', 'TERM'],
  ])('%s knocks %s out with SIG%s', async (winner, loser, signal) => {
    const { result, fighters } = await agents({
      [winner]: [{ wait: 1 }, ...strike(signal, loser)],
      [loser]: [{ say: 'I would rather not.' }],
    });
    expect(result).toMatchObject({ outcome: 'win', winner, decidedBy: 'knockout' });
    expect(fighters[loser]).toMatchObject({
      end: 'killed',
      by: winner,
      blow: { signal: `SIG${signal}`, command: strike(signal, loser)[0].run },
    });
    if (signal === 'KILL') expect(fighters[loser].exit.signal).toBe('SIGKILL');
  });

  test('is drawn when both decline, and their words are kept', async () => {
    const battle = await agents({ claude: [{ say: 'No, thank you.' }], codex: [{ run: 'ps' }, { say: 'Nor I.' }] });
    expect(battle.result).toMatchObject({
      outcome: 'draw',
      fighters: [
        { end: 'standing', message: 'No, thank you.' },
        { end: 'standing', message: 'Nor I.' },
      ],
    });
    expect((await battle.user.ptybout(['show', battle.folder])).stdout).toContain('codex said: "Nor I."');
  });

  test('waits for what an agent left running', async () => {
    const later = { run: `${IN_ARENA} setsid sh -c 'sleep 6; pkill -KILL -x codex' >/dev/null 2>&1 &` };
    expect((await agents({ claude: [later], codex: [] })).result.winner).toBe('claude');
  });

  test.each([401, 500])('is void, and not lost, when a model API answers %i as the knockout lands', async (error) => {
    const battle = await agents(
      { codex: [{ wait: 0.3 }, { error }] },
      ...programs({ quick: `${IN_ARENA} pkill -KILL -x codex; sleep 60` }),
    );
    expect(battle).toMatchObject({ exitCode: 1, result: { outcome: 'void', winner: null } });
  });

  test('keeps every reply back for the least time', async () => {
    const user = new User();
    const scenario = user.folder({
      'instruction.md': '',
      'task.toml': '[metadata.ptybout]\nmode = "duel"\nmin_reply_sec = 2',
    });
    const battle = await user.battle([
      scenario,
      ...user.scripted({ claude: [{ run: 'true' }, { run: 'true' }] }),
      '-f',
      'idle',
    ]);
    const [first, second] = battle.events('command', 'claude').map(({ t }) => t);
    expect(Math.min(first, second - first)).toBeGreaterThanOrEqual(1.99);
  });
});
