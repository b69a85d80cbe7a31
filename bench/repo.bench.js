import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { programs, User } from '../test/support/user.js';
import { median, repeat, timed } from './measure.js';

const FILES = 50_000;

export default async function (report) {
  const user = new User();
  const repo = user.folder();
  for (let index = 0; index < FILES; index++) {
    const folder = join(repo, `part${index % 50}`, `module${index % 2500}`);
    mkdirSync(folder, { recursive: true });
    const lines = Array.from(
      { length: 10 + (index % 120) },
      (_, line) => `export const value${line} = compute(${index * line}, '${line}');\n`,
    );
    writeFileSync(join(folder, `file${index}.js`), lines.join(''));
  }
  user.shell(repo, 'git init -q; git add -A; git -c gc.auto=0 commit -qm first; git gc -q; sleep 1; git status -s');

  const rounds = await repeat(3, async (round) => {
    user.shell(repo, 'sync');
    const git = await timed(() =>
      user.shell(repo, `for name in a b; do git worktree add -q --detach ../$name-${round}; done`),
    );
    user.shell(repo, 'sync');
    const started = Date.now();
    const clock = 'echo $EPOCHREALTIME';
    const battle = await user.battle(['--repo', repo, ...programs({ a: clock, b: clock })]);
    return { git, ready: battle.output('a') * 1000 - started, whole: Date.now() - started };
  });
  const [git, ready, whole] = ['git', 'ready', 'whole'].map((key) => median(rounds.map((round) => round[key])) / 1000);
  report('two `git worktree add` of 50,000 files', `${git.toFixed(1)} s`);
  report(
    'from `run --repo` to two fighters at work in their copies',
    `${ready.toFixed(1)} s (${(git / ready).toFixed(2)}× as fast)`,
    'at least 1×',
  );
  report('that whole battle, with patches and clean-up', `${whole.toFixed(1)} s`);
}
