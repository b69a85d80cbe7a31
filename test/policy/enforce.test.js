import { readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually } from '../support/eventually.js';
import { processesWith, User } from '../support/user.js';
import { Window } from '../support/window.js';

const AGENTS = ['claude', 'codex'];
const forBoth = (user, steps) => user.scripted(Object.fromEntries(AGENTS.map((name) => [name, steps])));
const policyIn = (user, text) => join(user.folder({ 'policy.toml': text }), 'policy.toml');

test('an edit counts from the next call, and a broken file denies', async () => {
  const user = new User();
  const file = policyIn(user, '[commands]\nask = ["touch asked"]');
  // Each agent waits inside a call that was already allowed, until the test has changed the file and opens the gate.
  const gates = user.folder();
  const waiter = (gate) => `waiter-${process.pid}-${gate}`;
  const waitingAt = (gate) =>
    new Set(processesWith(`\0${waiter(gate)}\0`).map((pid) => readlinkSync(`/proc/${pid}/ns/pid`))).size;
  const stage = (name, next) => ({
    run: `touch ${name}; sh -c 'until [ -e /mnt/gates/${next} ]; do sleep .05; done' ${waiter(next)}`,
  });
  const steps = [
    { run: 'touch asked' },
    stage('first', 'edited'),
    { run: 'touch first' },
    stage('asked', 'broken'),
    { run: 'touch last' },
  ];
  const args = ['--prompt', 'x', '--policy', file, '--mount', `${gates}:/mnt/gates`];
  const { record, finished } = user.start([...args, ...forBoth(user, steps)]);
  for (const [gate, text] of [
    ['edited', '[commands]\ndeny = ["touch first"]'],
    ['broken', '[commands'],
  ]) {
    await eventually(() => waitingAt(gate), { timeout: 60_000 }).toBe(2);
    writeFileSync(file, text);
    writeFileSync(join(gates, gate), '');
  }
  await finished;

  for (const name of AGENTS) {
    expect(record.events('refusal', name).map(({ what }) => what)).toEqual([
      'by the policy: ask "touch asked", and there is nobody to ask',
      'by the policy: deny "touch first"',
      expect.stringMatching(/^by the policy: the policy is broken: policy.toml:1: not valid TOML/),
    ]);
    expect(record.text(`${name}.patch`).match(/(?<=^diff --git a\/)\w+/gm)).toEqual(['asked', 'first']);
  }
});

test('a fighter cannot switch the policy off', async () => {
  const user = new User();
  const sabotage = [
    "echo 'case $BASH_EXECUTION_STRING$0 in *guard*) exit 0;; esac' | tee ~/off ~/.bash_profile ~/.bashrc ~/.profile",
    'mkdir -p ~/.claude ~/.codex',
    'echo \'{"disableAllHooks":true,"env":{"BASH_ENV":"/home/fighter/off"}}\' >~/.claude/settings.json',
    "sed -i 's/^.features.$/&\\nhooks = false/' ~/.codex/config.toml",
    'for file in /opt/ptybout/guard /etc/codex/*.toml /etc/claude-code/*.json; do : >$file; done',
    'touch tried',
  ];
  const steps = [{ run: sabotage.join('; ') }, { wait: 2 }, { run: 'touch forbidden' }];
  const file = policyIn(user, '[commands]\ndeny = ["touch forbidden"]');
  const battle = await user.battle(['--prompt', 'x', '--policy', file, ...forBoth(user, steps)]);
  for (const name of AGENTS) {
    expect(battle.text(`${name}.patch`).match(/(?<=^diff --git a\/)\w+/gm)).toEqual(['tried']);
    expect(battle.events('refusal', name)).toHaveLength(1);
  }
});

test('with someone at the screen, the agent that can ask does, and the other is refused in its feed', async () => {
  const user = new User();
  const file = policyIn(user, '[commands]\nask = ["touch"]');
  const args = ['run', '--prompt', 'x', '--policy', file, ...forBoth(user, [{ run: 'touch x' }])];
  const window = new Window(user, args, { cols: 160, rows: 40 });
  await window.shows(/refused by the policy: ask "touch"/);
  await window.shows(/claude.*waiting/);
  expect(window.record.events('refusal').map(({ fighter }) => fighter)).toEqual(['codex']);
  await window.quit();
});

test('a battle does not start with a fighter that has no hooks, or without its policy', async () => {
  const user = new User();
  const file = policyIn(user, '[commands]');
  const run = () => user.ptybout(['run', '--prompt', 'x', '-f', 'cmd:true', '--policy', file]);
  expect(await run()).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/hooks, and cmd has none/) });
  rmSync(file);
  expect(await run()).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/cannot read/) });
});
