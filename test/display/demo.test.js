import { expect, test } from 'vitest';
import { User } from '../support/user.js';
import { Window } from '../support/window.js';

test('the demo shows both real agents at work, a failure, a recovery and a verified verdict', async () => {
  const window = new Window(new User(), ['demo'], { cols: 160, rows: 45 });
  await window.shows(/Claude Code v[^]*OpenAI Codex|OpenAI Codex[^]*Claude Code v/);
  await window.shows(/claude · scripted.*● working.*codex · scripted.*● working/);
  await window.shows(/✗ npm test/);
  await window.shows(/(claude|codex) wins on score[^]*39\/39[^]*not a comparison of models/);
  expect(window.text).toMatch(/✓ npm test/);
  expect(await window.quit()).toBe(0);
  expect(window.text).toMatch(/wins on score[^]*Scripted model[^]*Record: /);
  expect(JSON.parse(window.record.text('result.json'))).toMatchObject({ outcome: 'win', scripted: true });
});
