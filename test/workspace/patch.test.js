import fc from 'fast-check';
import { expect, test } from 'vitest';
import { programs, User } from '../support/user.js';

// Names that sort differently as files and as folders, or that git could take for a pattern or an option.
const name = fc.constantFrom('a', 'a.b', 'a-b', ':x', '-n', '*', 'é é');
const path = fc.array(name, { minLength: 1, maxLength: 2 }).map((parts) => `'./${parts.join('/')}'`);
const step = fc
  .tuple(path, fc.constantFrom('echo one >', 'echo two >', "printf '\\0' >", 'ln -s a ', 'install /dev/null ', ': '))
  .map(([file, make]) => {
    const folder = `"$(dirname ${file})"`;
    return `[ -d ${folder} -a ! -L ${folder} ] || { rm -f ${folder}; mkdir ${folder}; }; rm -rf ${file}; ${make}${file}`;
  });
const script = fc.array(step, { maxLength: 8, size: 'max' }).map((steps) => `true; ${steps.join('; ')}`);
const LIST = `find . -name .git -prune -o -type l -printf '%p %l\\n' -o -type f -printf '%p %m ' -exec md5sum {} \\; | sort`;

test.concurrent.for(['sha1', 'sha256', 'no'])('a patch turns any files into any others, with %s repository', (kind) =>
  fc.assert(
    fc.asyncProperty(script, script, async (before, change) => {
      const user = new User();
      const scenario = user.folder({ 'instruction.md': 'Change it.' });
      const start = `${scenario}/workspace`;
      user.shell(scenario, `mkdir workspace; cd workspace; ${before}`);
      if (kind !== 'no')
        user.shell(start, `git init -q --object-format=${kind}; git add -A; git commit -qm 1 --allow-empty`);
      const source = kind === 'no' ? [scenario] : ['--repo', start];
      const battle = await user.battle([...source, ...programs({ a: `${change}; ${LIST}` })]);
      user.shell(start, `git apply --allow-empty '${battle.folder}/a.patch'`);
      expect(user.shell(start, LIST).split('\n').sort()).toEqual(battle.output('a').trimEnd().split('\n').sort());
    }),
    { numRuns: 8 },
  ),
);

test.concurrent('an empty workspace that is locked is still verified', async () => {
  const battle = await new User().battle([...programs({ a: 'chmod 0 .', b: 'touch x' }), '--verify', 'test -e x']);
  expect(battle.result.winner).toBe('b');
});
