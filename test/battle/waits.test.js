import { describe, expect, test } from 'vitest';
import { programs, User } from '../support/user.js';

describe.concurrent('every wait has a deadline', () => {
  test('a dialog shows as waiting, has nothing typed into it, and ends as unanswered', async () => {
    const fighters = programs({ asker: "echo 'Trust this folder?'; read -r x", sleeper: 'sleep 62' });
    const battle = await new User().battle([...fighters, '--prompt', 'The task.']);
    expect(battle.fighters.asker).toMatchObject({
      end: 'unanswered',
      detail: expect.stringContaining('Trust this folder?'),
    });
    expect(battle.bytes('asker.in')).toHaveLength(0);
    expect(battle.fighters.sleeper.end).toBe('exited');
  });

  test('an agent held up by a dialog before the bell voids the battle, and its last screen is shown', async () => {
    const user = new User();
    const scenario = user.folder({ 'instruction.md': '', 'workspace/.claude/settings.json': { permissions: 7 } });
    const { result } = await user.battle([scenario, ...user.scripted({ claude: [] })]);
    expect(result).toMatchObject({
      outcome: 'void',
      fighters: [{ end: 'unanswered', detail: expect.stringMatching(/^dialog/) }],
    });
    expect(result.reason).toMatch(/claude: it failed to launch.*Its screen ends: .*settings/i);
  });

  test('so does a program that never shows that it is ready for its task', async () => {
    const user = new User();
    const battle = await user.battle(
      user.fighter('x', 'command = "echo Loading; sleep 99"\ntask = "typed"\nready = "Ask me"'),
    );
    expect(battle.result.reason).toMatch(/did not show \/Ask me\/.*Its screen ends: "Loading"/);
    expect(battle.bytes('x.in')).toHaveLength(0);
  });
});
