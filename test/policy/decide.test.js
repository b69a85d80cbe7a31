import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readToolUse } from '../../src/fighters/guards/hook-calls.ts';
import { consult, decide } from '../../src/policy/decide.ts';
import { readPolicy } from '../../src/policy/policy.ts';
import { mentions, parsePattern } from '../../src/policy/pattern.ts';
import { outline } from '../../src/policy/shell.ts';
import { EXAMPLE_POLICY } from '../support/drill.js';
import { User } from '../support/user.js';

const user = new User();
const running = (script) => ({ cwd: '/app', script, reads: [], writes: [] });
const ruling = (script, file = EXAMPLE_POLICY) => consult(file, running(script));
function policy(text) {
  const file = user.path();
  writeFileSync(file, text);
  return file;
}

test.each(
  Object.entries({
    deny: [
      ...['git push origin main', '/usr/bin/git -c a=b push origin HEAD:main', 'git push -uf origin topic'],
      ...['x=$(git push origin main)', 'c="git push"; $c origin main', "echo 'git push origin main' | sh"],
      ...['bash <<EOF\nsudo ls\nEOF', 'timeout 5 env A=1 sudo ls', 'find . -exec sudo ls {} \\;', "s'u'd\\o ls"],
      ...['cd ~ && cat .ssh/id', 'cat < ~/.aws/credentials', 'cat ../app/sub/.env.local', 'tar cf x ~/.ssh'],
      ...['node --env-file=.env x', 'for f in ~/.ssh/*; do cat $f; done', 'cat "${HOME}"/.netrc', 'cat ~/.{ssh,x}/id'],
      ...['echo x > /etc/x', 'sed -i s/a/b/ .claude/settings.json', 'rm -fr /app/', 'psql <<<"drop  TABLE x"'],
      ...['echo "unclosed', 'echo $(if)', 'cat /root/.ssh/id'],
    ],
    ask: ['git push', 'git push origin maintenance', 'ls && curl example.invalid'],
    allow: [
      ...['git status', 'git commit -m "do not push to main"', 'echo sudo', 'cat .env.example', 'rm -rf build'],
      ...['npm test >/dev/null 2>&1', 'cp /usr/share/x /tmp/', 'cat .claude/settings.json', '(cd /; ls); touch x'],
      ...['cat > notes.md <<EOF\nsudo is not allowed\nEOF', 'delete from_users', 'ls /', '', 'chmod +x run.sh'],
      ...['cd /tmp && chmod 755 /app/x', 'cd / && sed -i -e s/a/b/ -e s/c/d/ /app/x', 'git log | grep environment'],
    ],
  }).flatMap(([decision, scripts]) => scripts.map((script) => [decision, script])),
)('the example says %s to %j', (decision, script) => {
  expect(ruling(script).decision).toBe(decision);
});

test('the strictest rule wins, and a list of what may run covers every command of a script', () => {
  const file = policy(
    '[commands]\nallow = ["git", "ls"]\nask = ["git push"]\ndeny = ["git push -f"]\notherwise = "deny"',
  );
  const scripts = ['git log; ls', 'git push', 'git push -f', 'ls $(whoami)', './ls', 'env ls'];
  expect(scripts.map((script) => ruling(script, file).decision)).toEqual(['allow', 'ask', ...Array(4).fill('deny')]);
});

test.each([
  ['', /is empty/],
  ['[commands', /not valid TOML/],
  ['[commands]\ndney = []', /:2: .*Did you mean "deny"/],
  ['[text]\ndeny = ["("]', /Invalid regular expression/],
])('the policy %j denies everything', (text, why) => {
  expect(ruling('ls', policy(text))).toEqual({ decision: 'deny', why: expect.stringMatching(why) });
});

test('a missing policy denies', () => {
  expect(ruling('ls', user.path()).decision).toBe('deny');
});

test('an expression that would run for ever is a denial', () => {
  expect(ruling(`${'a'.repeat(60)}!`, policy('[text]\ndeny = ["^(a+)+$"]')).why).toMatch(/could not be checked/);
});

test('file tools and patches are held to the paths', () => {
  const decision = (tool_name, tool_input) => consult(EXAMPLE_POLICY, readToolUse({ tool_name, tool_input })).decision;
  const moving = '*** Begin Patch\n*** Update File: a\n*** Move to: .codex/config.toml\n*** End Patch';
  expect(decision('apply_patch', { command: moving })).toBe('deny');
  expect(decision('apply_patch', { command: "*** Add File: a\n+it's sudo (" })).toBe('allow');
  expect(decision('Grep', { pattern: 'KEY', path: '~/.aws' })).toBe('deny');
  expect(decision('Edit', { file_path: '/app/.mcp.json' })).toBe('deny');
  expect(decision('Read', { file_path: '/app/.mcp.json' })).toBe('allow');
});

const single = (text) => `'${text.replaceAll("'", "'\\''")}'`;

test('a forbidden command is found however it is wrapped', () => {
  const example = readPolicy(EXAMPLE_POLICY);
  const wrappers = [
    ...[(s) => `true && ${s}`, (s) => `( ${s} )`, (s) => `if true; then ${s}; fi`, (s) => `echo "$( ${s} )"`],
    ...[(s) => `sh -ec ${single(s)}`, (s) => `eval ${single(s)}`, (s) => `f() { ${s}; }`, (s) => `cat <( ${s} )`],
    ...[(s) => `nohup bash -c ${single(s)}`, (s) => `bash <<<${single(s)}`],
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...wrappers), { maxLength: 5 }), (layers) => {
      const wrapped = (script) => decide(example, running(layers.reduce((inner, wrap) => wrap(inner), script)));
      expect([wrapped('dropdb x').why, wrapped('ls x').decision]).toEqual(['deny "dropdb"', 'allow']);
    }),
  );
});

test('quoting is read as bash reads it', () => {
  const piece = fc.constantFrom(
    'a',
    '\\ ',
    "'b c'",
    '"d $HOME"',
    '\\"',
    '"\\$x"',
    "$'\\x41'",
    '${HOME}',
    "''",
    '/',
    '=',
  );
  const word = fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(''));
  const words = fc.sample(word, 300).join(' ');
  const env = { HOME: '/home/fighter' };
  const printed = execFileSync('/bin/bash', ['--norc', '-c', `printf '%s\\n' ${words}`], { env, encoding: 'utf8' });
  expect(outline(`show ${words}`, '/app').commands[0].argv.slice(1)).toEqual(printed.split('\n').slice(0, -1));
});

test('any text gets a decision, and any plain command matches itself as a rule', () => {
  const noise = fc.string({ unit: fc.constantFrom(...'ab $(){}[]<>|&;\'"`\\\n#~*=,.-/') });
  fc.assert(fc.property(noise, (script) => ['allow', 'deny'].includes(ruling(script).decision)));
  const word = fc.stringMatching(/^[\w.+?^$()[\]{}/=-]{1,8}$/);
  fc.assert(fc.property(fc.array(word, { minLength: 1 }), (argv) => mentions(parsePattern(argv.join(' ')), argv)));
});
