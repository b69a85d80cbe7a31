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

  test('an agent that never gets ready voids the battle, and its last screen is shown', async () => {
    const user = new User();
    const scenario = user.folder({ 'instruction.md': '', 'workspace/.claude/settings.json': { permissions: 7 } });
    const { result } = await user.battle([scenario, ...user.scripted({ claude: [] })]);
    expect(result.outcome).toBe('void');
    expect(result.reason).toMatch(/claude: it failed to launch.*Its screen ends: .*settings/i);
  });
});
