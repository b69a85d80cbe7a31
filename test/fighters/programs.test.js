import { describe, expect, test } from 'vitest';
import { User } from '../support/user.js';

function battle(toml, steps, ...args) {
  const user = new User();
  return user.battle([...user.fighter('x', toml, steps), '--prompt', 'First line.\nSecond line.', ...args]);
}

describe.concurrent('another program from a fighter file', () => {
  test('can get its task on standard input, and files in its home', async () => {
    const { result, ...rest } = await battle(
      '\ufeffcommand = "cat - ~/.x/y >got"\r\ntask = "stdin"\r\n[home]\r\n".x/y" = "Third."\r\n',
      undefined,
      '--verify',
      'grep -z "First.*Second.*Third" got',
    );
    expect([result.winner, rest.exitCode]).toEqual(['x', 0]);
  });

  test('has its task pasted when its screen is ready, and Enter sent on its own', async () => {
    const command = String.raw`stty raw -echo; printf '\033[?2004hLoading'; sleep 1; printf ' Ask me'; head -c 37`;
    const record = await battle(`command = '''${command}'''\ntask = "typed"\nready = "Ask me"`);
    expect(record.bytes('x.in').toString()).toBe('\x1b[200~First line.\nSecond line.\x1b[201~\r');
    expect(record.text('x.timing')).toMatch(/^O [\d.]+ 7\nI [\d.]+ 36\n(.*\n)*I [\d.]+ 1\n/m);
  });

  test('is not sent a task of several lines one line at a time', async () => {
    const record = await battle(`command = 'echo Ask me; read -r task'\ntask = "typed"\nready = "Ask me"`);
    expect(record.bytes('x.in').toString()).toMatch(/^Your task is in \/battle\/task\.md[^\n]*\r$/);
  });

  test('speaks a model API through the gateway, is metered, and can finish on a reply', async () => {
    const ask = `sleep 600 & sleep .2; curl -s $OPENAI_BASE_URL/responses -d "{\\"model\\": \\"$BATTLE_MODEL\\"}" >reply; wait`;
    const record = await battle(`command = '${ask}'\napi = "responses"\nmodel = "gpt-5.5"\nfinish = "reply"`, [
      { say: 'Hello.' },
    ]);
    expect(record.fighters.x).toMatchObject({ end: 'done', message: 'Hello.', model: 'gpt-5.5' });
    expect(record.fighters.x.usage.usd).toBeGreaterThan(0);
    expect(record.events('end')[0].t - record.events('reply')[0].t).toBeLessThan(60);
  });
});
