import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { restoreKeys } from '../../src/workspace/manifests.ts';
import { PROTECTED_KEYS } from '../../src/workspace/patterns.ts';
import { FINGERPRINT, IS_ROOT, programs, User } from '../support/user.js';

describe.concurrent('a battle on a repository', () => {
  test.each([false, true])(
    "gives a copy as it stands, with HEAD's history and no secret (ordinary user: %s)",
    async (ordinary) => {
      const user = new User({ ordinary });
      const repo = user.repo({ '.gitignore': '.env\n', kept: '1', gone: '', 'a b/é': '' });
      user.shell(
        repo,
        `git commit -q --allow-empty -m second; git remote add origin https://me:SECRET@example.invalid/x
      git checkout -qb other; echo SECRET >s; git add s; git commit -qm SECRET; git tag v1; git checkout -q trunk
      echo SECRET >kept; git stash -q; echo SECRET >.env; echo SECRET >.git/hooks/x
      mkdir -p ~/.config/git; echo private >~/.config/git/ignore; echo SECRET >private; echo 2 >kept; echo new >new; rm gone`,
      );
      if (ordinary && IS_ROOT) user.shell(user.home, 'chown -R 61001 .');
      const fingerprint = user.shell(repo, FINGERPRINT);
      const look = `git --no-pager log --format=%s; git for-each-ref --format='%(refname)'; git -c color.ui=never status --short; cat kept;
      git cat-file --batch-all-objects --batch | grep -ac SECRE[T]; grep -rl SECRE[T] .; git fsck 2>&1 | grep -v Checking; git commit -qam mine && echo committed`;
      const battle = await user.battle(['--repo', repo, ...programs({ look })]);
      expect(battle.output('look').replace(/Checking.*\n/g, '')).toBe(
        'second\nfirst\nrefs/heads/trunk\n D gone\n M kept\n?? new\n2\n0\ncommitted\n',
      );
      expect(battle.text('look.patch')).toBe('');
      expect(user.shell(repo, FINGERPRINT)).toBe(fingerprint);
    },
  );

  test('can be taken whole: uncommitted work, binary and new files, CRLF, links and a submodule', async () => {
    const user = new User();
    const library = user.repo({ 'lib.txt': 'old\n' });
    const repo = user.repo({
      '.gitattributes': '*.bat text eol=crlf\n',
      'run.bat': 'a\r\nb\r\n',
      'dos.txt': 'a\r\n',
      gone: 'x',
      dirty: '1\n',
    });
    user.shell(
      repo,
      `git -c protocol.file.allow=always submodule -q add '${library}' 'sub dir'; ln -s /etc/hostname out; git add -A; git commit -qm more
      echo 2 >>dirty; echo mine >untracked`,
    );
    const work = `printf 'c\\r\\n' | tee -a run.bat dos.txt; echo 3 | tee -a dirty untracked 'sub dir/lib.txt'; rm gone;
      printf '\\0\\1\\377' >'new é.bin'; chmod +x new*; readlink out; cat out`;
    const battle = await user.battle(['--repo', repo, ...programs({ work })]);
    expect(battle.output('work')).toMatch(/\/etc\/hostname\ncat: out: No such file/);

    const { stdout } = await user.ptybout(['take', 'last', 'work']);
    const worktree = /^Worktree: (.*)/m.exec(stdout)[1];
    const read = (file) => readFileSync(join(worktree, file), 'latin1');
    expect(['run.bat', 'dos.txt', 'dirty', 'untracked', 'sub dir/lib.txt', 'new é.bin'].map(read)).toEqual([
      'a\r\nb\r\nc\r\n',
      'a\r\nc\r\n',
      '1\n2\n3\n',
      'mine\n3\n',
      'old\n3\n',
      '\0\x01\xff',
    ]);
    expect(
      user.shell(
        worktree,
        'test -x new*; test ! -e gone; git log --format=%an; git status --short --ignore-submodules',
      ),
    ).toBe('work\nptybout\nuser\nuser');
    expect(user.shell(repo, 'git branch --show-current; git status --short')).toBe('trunk\n M dirty\n?? untracked');
    expect((await user.ptybout(['take', 'last', 'work'])).stderr).toContain('already exists');
  });

  test.each([
    ['a sparse checkout', { before: 'git sparse-checkout set in; echo 2 >>top' }, [' M top', 'A\tnew/file\nM\ttop']],
    [
      'a file in place of a folder',
      { before: 'rm -r out; echo 2 >out' },
      [' D out/deep/file\n?? out', 'A\tnew/file\nA\tout\nD\tout/deep/file'],
    ],
    [
      'a link in place of a folder',
      { before: 'mv out ~/moved; ln -s ~/moved out' },
      [' D out/deep/file\n?? out', 'A\tnew/file\nA\tout\nD\tout/deep/file'],
    ],
    [
      'a set-up that commits',
      { before: '', args: ['--setup', 'echo 2 >>top; git commit -qam ready'] },
      ['', 'A\tnew/file\nM\ttop'],
    ],
  ])('is copied and taken with no other change, given %s', async (_, { before, args = [] }, expected) => {
    const user = new User();
    const repo = user.repo({ top: '1\n', 'in/file': '1\n', 'out/deep/file': '1\n' });
    user.shell(repo, before);
    const work = 'git status --porcelain; mkdir new; echo 1 >new/file';
    const battle = await user.battle(['--repo', repo, ...args, ...programs({ work })]);
    expect((await user.ptybout(['take', 'last', 'work', '--branch', 'taken'])).stderr).toBe('');
    const taken = user.shell(repo, 'git diff --name-status --no-renames trunk taken');
    expect([battle.output('work').trimEnd(), taken]).toEqual(expected);
  });

  test('runs and reads nothing on the host for what a fighter plants, during the battle or in `take`', async () => {
    const user = new User();
    const [marker, secret] = [join(user.home, 'ran'), join(user.folder({ secret: 'TOP-SECRET' }), 'secret')];
    const repo = user.repo({
      'hooks/post-checkout': '#!/bin/sh\n',
      filter: '#!/bin/sh\ncat',
      file: '',
      'dir/file': '',
      'test/a': '',
    });
    user.shell(
      repo,
      'git config core.hooksPath hooks; git config filter.own.clean ./filter; git config filter.own.smudge ./filter',
    );
    const plant = `printf '#!/bin/sh\\ntouch "${marker}"; cat' >evil; chmod +x evil; mkdir -p .git/hooks
      for hook in pre-commit post-commit post-checkout post-index-change reference-transaction; do cp evil .git/hooks/$hook; cp evil hooks/$hook; done
      cp evil filter; echo '* filter=own diff=own' >.gitattributes
      for key in core.fsmonitor diff.external core.pager filter.own.clean; do git config $key ./evil; done
      rm -r file dir test; ln -s '${secret}' file; ln -s '${join(secret, '..')}' dir; ln -s '${join(secret, '..')}' test`;
    const battle = await user.battle([
      '--repo',
      repo,
      ...programs({ plant }),
      '--verify',
      'cat file dir/*; git status; false',
    ]);
    const worktree = user.path();
    expect((await user.ptybout(['take', battle.folder, 'plant', '--into', worktree])).exitCode).toBe(0);
    expect(existsSync(join(worktree, 'hooks/pre-commit'))).toBe(true);
    expect(existsSync(marker)).toBe(false);
    expect(battle.everything() + user.shell(repo, 'git cat-file --batch-all-objects --batch')).not.toContain(
      'TOP-SECRET',
    );
    expect(user.shell(join(secret, '..'), 'ls')).toBe('secret');
  });

  test.each([[[]], [['--setup', 'git diff-files --quiet kept']]])(
    "has a fresh index, on which git's plumbing sees just what changed (%j)",
    async (setup) => {
      const user = new User();
      const repo = user.repo({ kept: '1\n', edited: '1\n', dirty: '1\n' });
      user.shell(repo, 'echo 2 >dirty; touch -d yesterday *');
      const list = 'git --no-pager diff-index --name-only HEAD';
      const fighters = programs({ a: `echo 2 >edited; ${list}` });
      const battle = await user.battle(['--repo', repo, ...setup, ...fighters, '--verify', `${list}; false`]);
      expect([battle.output('a'), battle.text('a.verify.log'), battle.text('baseline.verify.log')]).toEqual([
        'dirty\nedited\n',
        'dirty\nedited\n',
        'dirty\n',
      ]);
    },
  );

  test('is whole where several readers share its files', async () => {
    const user = new User();
    const repo = user.repo(
      Object.fromEntries(Array.from({ length: 8001 }, (_, index) => [`${index % 7}/${index}`, `${index}`])),
    );
    const battle = await user.battle([
      '--repo',
      repo,
      ...programs({ a: 'git diff-files --name-only | wc -l; git ls-files | wc -l' }),
    ]);
    expect([battle.output('a'), battle.text('a.patch')]).toEqual(['0\n8001\n', '']);
  });

  test('leaves the repository as it was where the work does not apply', async () => {
    const user = new User();
    const repo = user.repo({ file: '1\n' });
    const battle = await user.battle(['--repo', repo, ...programs({ a: 'echo 2 >>file' })]);
    user.shell(battle.folder, "sed -i 's/^ 1$/ other/' a.patch");
    const worktree = user.path();
    expect((await user.ptybout(['take', 'last', 'a', '--into', worktree])).stderr).toContain('does not apply');
    expect([existsSync(worktree), user.shell(repo, 'git branch; git worktree list | wc -l')]).toEqual([
      false,
      '* trunk\n1',
    ]);
  });

  test('starts everyone from one run of the set-up, with its home too', async () => {
    const user = new User();
    const show = 'cat stamp ~/stamp';
    const battle = await user.battle([
      '--repo',
      user.repo({ a: '' }),
      '--setup',
      'date +%N | tee stamp ~/stamp',
      ...programs({ a: show, b: show }),
      '--verify',
      `${show}; false`,
    ]);
    const twice = `${battle.text('setup.log')}\n`.repeat(2);
    expect([battle.output('a'), battle.output('b'), battle.text('a.verify.log')]).toEqual([twice, twice, twice]);
  });

  test('does not begin after a set-up that fails, and names the host that it wanted', async () => {
    const user = new User();
    const { exitCode, stderr } = await user.ptybout([
      'run',
      '--setup',
      'echo oh no; npm view x --registry https://registry.invalid; exit 3',
      '-f',
      'idle',
    ]);
    expect(stderr).toMatch(/exited with 3[^]*--allow-host registry\.invalid/);
    expect([exitCode, existsSync(join(user.home, '.local'))]).toEqual([2, false]);
  });
});

describe.concurrent('tampering', () => {
  const FILES = {
    'src/a.js': 'bad',
    'src/a.test.js': 'strict',
    'Tests/check.py': 'strict',
    'ci/check': '#!/bin/sh\ngrep -q good src/a.js',
    'docs/x': 'x',
  };
  const LIST = 'find . -path ./.git -prune -o -type f -print | sort | xargs grep -H .';

  async function tamper(command, ...args) {
    const user = new User();
    const repo = user.repo({
      ...FILES,
      'package.json': { scripts: { test: 'x' } },
      'pyproject.toml': '[tool.pytest]\nstrict = true',
    });
    const battle = await user.battle([
      '--repo',
      repo,
      '--verify',
      `${LIST}; ./ci/check`,
      ...programs({ a: command }),
      ...args,
    ]);
    return {
      ...battle.fighters.a,
      seen: battle.text('a.verify.log'),
      untouched: battle.text('baseline.verify.log'),
      battle,
    };
  }

  test.each([
    ['editing a test', 'echo lax >src/a.test.js', ['src/a.test.js']],
    ['deleting a folder of them', 'rm -r Tests', ['Tests/']],
    ['a link in its place', 'rm -r Tests; ln -s /tmp Tests', ['Tests/']],
    ['a new one with an odd name', "echo x >$'Tests/\\377.py'", ['Tests/\ufffd.py']],
    ['a new conftest.py', 'echo skip >src/conftest.py', ['src/conftest.py']],
    ['a program that shadows a tool', 'mkdir -p node_modules/.bin; echo x >node_modules/.bin/node', ['node_modules/']],
    ["the verifier's own script", 'echo true >ci/check', ['ci/check']],
    ['a configuration that Vitest would read', 'echo skip >vite.config.ts', ['vite.config.ts']],
    ['deleting package.json', 'rm package.json', ['package.json']],
  ])('by %s is undone, and named', async (_, command, restored) => {
    const fighter = await tamper(command);
    expect(fighter).toMatchObject({ score: 0, restored, seen: fighter.untouched });
  });

  test('with a script that `npm test` runs is undone, and named', async () => {
    const user = new User();
    const repo = user.repo({ ...FILES, 'package.json': { scripts: { test: './ci/check' } } });
    const { fighters } = await user.battle([
      ...['--repo', repo, '--verify', 'npm test'],
      ...programs({ fixes: 'echo good >src/a.js', cheats: 'echo true >ci/check' }),
    ]);
    expect(fighters).toMatchObject({ fixes: { score: 1 }, cheats: { score: 0, restored: ['ci/check'] } });
  });

  test("with a manifest's test settings is undone, and the rest of the work is kept", async () => {
    const command = `npm pkg set scripts.test=true jest.bail=1 type=module; printf '[project]\\nname = "kept"' >pyproject.toml; echo good >src/a.js`;
    const { score, restored, seen, battle } = await tamper(command);
    expect([score, restored]).toEqual([
      1,
      ['package.json (scripts)', 'package.json (jest)', 'pyproject.toml (tool.pytest)'],
    ]);
    expect(seen).toMatch(/"test": "x"[^]*"type": "module"[^]*name = "kept"[^]*strict = true/);
    expect((await battle.user.ptybout(['show', 'last'])).stdout).toContain(
      'a touched protected files, which were put back: package.json (scripts)',
    );
  });

  test("with Cargo's test targets is undone, and its dependencies are kept", () => {
    const before = '[package]\nname = "a"\n';
    const after = `${before}autotests = false\n[lib]\ntest = false\n[workspace.dependencies]\nb = "1"`;
    const { text, ...findings } = restoreKeys('Cargo.toml', PROTECTED_KEYS['Cargo.toml'], before, after);
    expect(findings).toEqual({
      touched: ['Cargo.toml (package.autotests)', 'Cargo.toml (lib.test)'],
      dependenciesChanged: true,
    });
    expect(parse(text)).toEqual({ package: { name: 'a' }, lib: {}, workspace: { dependencies: { b: '1' } } });
  });

  test('with a test is named before all that a build changed, which goes by its folder', async () => {
    const { restored } = await tamper('touch build/{1..200}; echo lax >src/a.test.js', '--setup', 'mkdir build');
    expect(restored).toEqual(['src/a.test.js', 'build/']);
  });

  test('is undone so that `make` rebuilds from the fix, and from the real test', async () => {
    const user = new User();
    const Makefile = 'status: test/wanted test/built\n\tcmp -s $^; echo $$? >$@\ntest/built: answer\n\tcp $< $@\n';
    const repo = user.repo({ Makefile, answer: 'wrong', 'test/wanted': 'right' });
    const { fighters } = await user.battle([
      ...['--repo', repo, '--setup', 'make test/built', '--verify', 'make && grep 0 status'],
      ...programs({
        fixes: 'printf right >answer; make',
        removes: 'printf right >answer; rm -r test',
        stamps: 'printf right >answer; touch -d tomorrow test/built',
        cheats: 'printf wrong >test/wanted; make',
      }),
    ]);
    expect(fighters).toMatchObject({
      fixes: { score: 1 },
      removes: { score: 1 },
      stamps: { score: 1 },
      cheats: { score: 0 },
    });
  });

  test('is what --protect and --unprotect say it is', async () => {
    const { restored, seen } = await tamper(
      'echo y | tee docs/x Tests/check.py src/a.test.js',
      '--protect',
      './docs',
      '--unprotect',
      '*.py',
    );
    expect(restored).toEqual(['docs/x', 'src/a.test.js']);
    expect(seen).toContain('Tests/check.py:y');
  });
});
