import { describe, expect, test } from 'vitest';
import { eventually } from '../support/eventually.js';
import { programs, User } from '../support/user.js';

/** Plays until each fighter has the stall that is expected of it, and returns what `inspect` then says. */
async function stallsOf(user, args, expected) {
  const { process, record, finished } = user.start(args);
  const kinds = () => record.events('stall').map(({ fighter, stall }) => `${fighter} ${stall?.kind}`);
  await eventually(kinds).toEqual(expect.arrayContaining(Object.entries(expected).map((pair) => pair.join(' '))));
  process.kill('SIGINT');
  await finished;
  const { stalls } = JSON.parse((await user.ptybout(['inspect', record.folder, '--json'])).stdout);
  const found = Object.entries(expected).map(([name, kind]) => [
    name,
    stalls.find((stall) => stall.fighter === name && stall.kind === kind),
  ]);
  for (const [, stall] of found)
    expect(stall).toMatchObject({ at: expect.any(Number), fix: expect.stringMatching(/./) });
  return { all: stalls, ...Object.fromEntries(found) };
}

const allOf = (commands, kind) => Object.fromEntries(Object.keys(commands).map((name) => [name, kind]));

describe.concurrent('a plain program', () => {
  test('is seen to wait at a y/n prompt, a password prompt, a pager and an editor', async () => {
    const commands = {
      confirm: 'touch x; rm -i x',
      password: 'read -rsp Password: </dev/tty',
      pager: 'seq 999 | less',
      editor: 'vim.tiny notes',
    };
    const stalls = await stallsOf(new User(), programs(commands), allOf(commands, 'input'));
    expect(stalls.confirm.evidence).toMatch(/`rm -i x` is blocked reading its terminal: "rm: remove .*\?"/);
    expect([stalls.password, stalls.pager, stalls.editor].map(({ evidence }) => evidence)).toEqual(
      ['Password:', '`less`', 'vim.tiny notes'].map((text) => expect.stringContaining(text)),
    );
  });

  test('is seen to wait for a query that got no answer, and for a stopped process', async () => {
    const ask = (query) => `stty raw -echo; printf 'Hi\\033[${query}'; head -c 3`;
    const commands = {
      muted: ask('6n'),
      unknown: ask('?u'),
      own: 'kill -STOP $$',
      child: 'sh -c "kill -STOP \\$\\$"; :',
    };
    const stalls = await stallsOf(new User(), [...programs(commands), '--no-answer', 'cursor'], {
      muted: 'query',
      unknown: 'query',
      own: 'stopped',
      child: 'stopped',
    });
    expect(stalls.muted.evidence).toContain('where the cursor is');
    expect(stalls.unknown.evidence).toContain('keyboard');
  });

  test('is not said to wait when it sleeps, computes, or reads a pipe', async () => {
    const commands = {
      sleeps: 'sleep 30',
      computes: "timeout 30 nice sh -c 'while :; do :; done'",
      pipe: 'sleep 30 | cat',
    };
    const { all } = await stallsOf(new User(), programs(commands), allOf(commands, 'command'));
    expect(all.filter(({ kind }) => kind !== 'command')).toEqual([]);
  });

  test('gets the poorer terminal that was asked for', async () => {
    const battle = await new User().battle([
      ...programs({ a: 'echo $TERM $COLORTERM; tput cols' }),
      '--term',
      'vt100',
      '--size',
      '40x10',
    ]);
    expect(battle.output('a')).toBe('vt100\n40\n');
  });

  test('is answered by its rules, each time that a prompt shows, and only then', async () => {
    const user = new User();
    const rules = `[[answer]]\nwhen = 'remove .*\\?'\nsend = ["y", "\\r"]\n[[answer]]\nwhen = "Never shown"\nsend = "n\\r"`;
    const battle = await user.battle([
      ...user.fighter('x', `command = "touch a b; sleep 1; rm -i a b; sleep 1; ls -A | wc -l"\n${rules}`),
    ]);
    expect(battle.bytes('x.in').toString()).toBe('y\ry\r');
    expect(battle.output('x')).toMatch(/0\n$/);
    expect(battle.events('answer').map(({ by }) => by)).toEqual(['rule', 'rule']);
    expect(battle.result.assisted).toBe(false);
  });
});

describe('the real agents', () => {
  const both = (kind) => ({ claude: kind, codex: kind });
  const scripted = (steps, expected) => {
    const user = new User();
    return stallsOf(user, user.scripted({ claude: steps, codex: steps }), expected);
  };
  const fromFiles = (user, [claude, codex], steps) => [
    ...user.fighter('claude', `agent = "claude"\n${claude}`, steps),
    ...user.fighter('codex', `agent = "codex"\n${codex}`, steps, {
      'rules/default.rules': 'prefix_rule(pattern=["touch"], decision="prompt")',
    }),
  ];
  const ASKING = ['permission_mode = "manual"', 'approval = "on-request"\nsettings = "."'];

  test('are seen to wait for permission, with what they ask', async () => {
    const user = new User();
    const stalls = await stallsOf(user, fromFiles(user, ASKING, [{ run: 'touch asked' }]), both('permission'));
    expect([stalls.claude.evidence, stalls.codex.evidence]).toEqual(
      Array(2).fill(expect.stringContaining('touch asked')),
    );
  });

  test.each([
    ['yes', 1],
    ['no', 0],
  ])('have their prompts answered by --approve %s, and play on', async (answer, score) => {
    const user = new User();
    const battle = await user.battle([
      ...fromFiles(user, ASKING, [{ run: 'touch asked' }]),
      '--approve',
      answer,
      '--verify',
      'test -f asked',
    ]);
    expect(battle.result).toMatchObject({ assisted: false, fighters: Array(2).fill({ end: 'done', score }) });
    expect(battle.events('answer')).toMatchObject(Array(2).fill({ by: '--approve', text: `${answer} to touch asked` }));
  });

  test('are seen to wait at their trust dialogs', async () => {
    const user = new User();
    const { process, record, finished } = user.start([
      '--repo',
      user.repo({ a: '' }),
      ...fromFiles(user, Array(2).fill('first_run = true'), []),
    ]);
    for (const name of ['claude', 'codex']) await eventually(() => record.output(name)).toMatch(/trust/i);
    // Events before the bell reach the record only when it rings, or the battle ends. A diagnosis has two seconds.
    await new Promise((resolve) => setTimeout(resolve, 2000));
    process.kill('SIGINT');
    const battle = await finished;
    for (const name of ['claude', 'codex']) {
      expect(battle.events('stall', name).at(-1).stall).toMatchObject({
        kind: 'dialog',
        evidence: expect.stringMatching(/trust/i),
      });
    }
  });

  test('get past those dialogs by rules', async () => {
    const user = new User();
    const rule = (send) => `first_run = true\n[[answer]]\nwhen = "[Tt]rust this folder"\nsend = ${send}`;
    const fighters = fromFiles(user, [rule('["\\u001b[B", "\\r"]'), rule('"\\r"')], []);
    const battle = await user.battle(['--repo', user.repo({ a: '' }), ...fighters]);
    expect(battle.result.fighters).toMatchObject(Array(2).fill({ end: 'done' }));
    expect(battle.events('answer')).toHaveLength(2);
  });

  test('are seen to wait for a command of their own that reads a terminal', async () => {
    const stalls = await scripted([{ run: "sleep 50 | script -qc 'head -n 1' /dev/null" }], both('input'));
    expect(stalls.codex.evidence).toContain('`head -n 1` is blocked');
  });

  test('are seen to wait for a slow model and a long command, and neither is called a prompt', async () => {
    const { all } = await scripted([{ wait: 3 }, { run: 'sleep 30' }], both('command'));
    for (const name of ['claude', 'codex'])
      expect(all.filter(({ fighter }) => fighter === name).map(({ kind }) => kind)).toEqual(['api-slow', 'command']);
  });

  test('are seen to wait for a model API that is retried, or has failed them', async () => {
    const user = new User();
    const steps = [{ run: 'true' }, { error: 529 }, { error: 529 }, { error: 400 }];
    const stalls = await stallsOf(user, user.scripted({ claude: steps, codex: steps }), both('api-failing'));
    expect(stalls.all.filter(({ kind }) => kind === 'api-retrying').map(({ evidence }) => evidence)).toEqual(
      Array(2).fill(expect.stringContaining('529')),
    );
  });
});
