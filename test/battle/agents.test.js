import { describe, expect, test } from 'vitest';
import { programs, User } from '../support/user.js';

const AGENTS = ['claude', 'codex'];

function both(steps, ...args) {
  const user = new User();
  return user.battle([...user.scripted({ claude: steps, codex: steps }), ...args]);
}

describe('the real agents', () => {
  test('are held for the bell, report their status, and have their commands in the feed', async () => {
    const spy = 'cat /battle/task.md >task; cat /proc/[0-9]*/cmdline | grep -ac Peculia[r] >count; exit 3';
    const battle = await both(
      [{ run: 'echo hi' }, { run: spy }, { say: 'So long.' }],
      '--prompt',
      'Peculiar task.',
      ...programs({ other: 'true' }),
    );
    const events = battle.events();
    const bell = events.findIndex(({ type }) => type === 'bell');
    expect(events.slice(0, bell).filter(({ type }) => type === 'ready')).toHaveLength(3);
    expect(events.slice(0, bell).filter(({ type, main }) => type === 'exit' || (type === 'reply' && main))).toEqual([]);
    for (const name of AGENTS) {
      expect(battle.fighters[name]).toMatchObject({
        end: 'done',
        commands: 2,
        message: 'So long.',
        exit: { code: null, signal: null },
      });
      expect(battle.fighters[name].seconds).toBeCloseTo(battle.events('reply', name).findLast(({ main }) => main).t, 2);
      expect(
        battle
          .events('report', name)
          .map(({ state }) => state)
          .slice(-2),
      ).toEqual(['working', 'done']);
      expect(battle.events('command-end', name).flatMap(({ ok }) => ok ?? [])).toEqual([true, false]);
      expect(battle.text(`${name}.patch`)).toMatch(/b\/count\n@@.*\n\+0\n[^]*\+Peculiar task/);
      expect(await battle.screen(name)).toContain('So long.');
    }
  });

  test('are waited for when they end a turn with a command still running', async () => {
    const battle = await both(
      [{ run: 'sleep 5; touch late', background: true }, { say: 'Bye.' }],
      '--verify',
      'test -f late',
    );
    expect(battle.result.fighters).toMatchObject(Array(2).fill({ end: 'done', score: 1 }));
  });

  test('are stopped by no dialog when the workspace has its own settings, or the model is an older one', async () => {
    const user = new User();
    const scenario = user.folder({
      'instruction.md': '',
      'workspace/.mcp.json': { mcpServers: { x: { command: 'true' } } },
    });
    const script = `${user.folder({ script: [] })}/script`;
    const fighters = [
      '-f',
      'claude:sonnet',
      '-f',
      'codex:gpt-5.5',
      '--script',
      `claude=${script}`,
      '--script',
      `codex=${script}`,
    ];
    const battle = await user.battle([scenario, ...fighters]);
    expect(battle.result.fighters).toMatchObject([
      { end: 'done', model: expect.stringContaining('sonnet') },
      { end: 'done', model: 'gpt-5.5' },
    ]);
  });

  test('play on after a 429 and a 500, with the lost time recorded', async () => {
    const battle = await both([{ error: 429 }, { error: 500 }, { say: 'Through.' }]);
    for (const name of AGENTS) {
      expect(battle.fighters[name]).toMatchObject({ end: 'done', message: 'Through.' });
      expect(battle.fighters[name].lostSeconds).toBeGreaterThanOrEqual(0.4);
    }
  });

  test('only lose by a rejection that comes after their model has answered', async () => {
    const battle = await both([{ run: 'touch x' }, { error: 400 }], '--verify', 'test -f x');
    expect(battle).toMatchObject({ exitCode: 0, result: { fighters: Array(2).fill({ end: 'error', score: 1 }) } });
  });

  test.concurrent.each(
    AGENTS.flatMap((name) => [
      [name, 500],
      [name, 404],
    ]),
  )('void the battle when the API of %s keeps answering %i', async (name, error) => {
    const user = new User();
    const battle = await user.battle([
      ...user.scripted({ [name]: [{ error }] }),
      ...programs({ rival: 'touch x' }),
      '--verify',
      'test -f x',
    ]);
    expect(battle).toMatchObject({ exitCode: 1, result: { outcome: 'void', winner: null } });
    expect(battle.result.reason).toContain(`answered ${error}`);
  });
});
