/** What is put back before verification, in the syntax of .gitignore and in any letter case. */
export const PROTECTED = [
  ...[
    'test/',
    'tests/',
    'spec/',
    'specs/',
    '__tests__/',
    '__mocks__/',
    '__snapshots__/',
    'testdata/',
    'e2e/',
    '*.tests/',
  ],
  ...[
    'test.*',
    'tests.*',
    '*.test.*',
    '*.spec.*',
    '*_test.*',
    '*_tests.*',
    '*_spec.*',
    '*-test.*',
    'test_*',
    'test-*.*',
    'run*tests*',
  ],
  ...[
    'jest.*',
    'vitest.*',
    'vite.config.*',
    'setupTests.*',
    'playwright.config.*',
    'cypress.config.*',
    'karma.conf.*',
    'ava.config.*',
    '.mocharc*',
    '.taprc',
    '.nycrc*',
  ],
  ...['.c8rc*', '.npmrc', '.yarnrc*', '.pnpmfile.*', 'bunfig.toml', 'node_modules'],
  ...['conftest.py', 'pytest.ini', '.pytest.ini', 'pytest.toml', '.pytest.toml', 'tox.ini', 'setup.cfg', 'noxfile.py'],
  ...['/pytest', '/pytest.py', '/unittest', '/unittest.py', 'sitecustomize.py', 'usercustomize.py', '__pycache__/'],
  ...['.rspec', 'phpunit.xml*', '.cargo/', 'nextest.toml'],
];

/** Files that are the fighter's to change, but for these parts of them. */
export const PROTECTED_KEYS: Record<string, string[][]> = {
  'package.json': ['scripts', 'config', 'jest', 'mocha', 'ava', 'tap', 'nyc', 'c8'].map((key) => [key]),
  'pyproject.toml': ['pytest', 'tox'].map((key) => ['tool', key]),
  'Cargo.toml': [['test'], ['package', 'autotests'], ...['test', 'doctest', 'harness'].map((key) => ['lib', key])],
};

/** Where one of these has changed, the set-up runs again. */
export const DEPENDENCY_LISTS = [
  ...['package.json', 'package-lock.json', 'npm-shrinkwrap.json', 'yarn.lock', 'pnpm-lock.yaml', 'bun.lock*'],
  ...['requirements*.txt', 'pyproject.toml', 'setup.py', 'Pipfile*', 'poetry.lock', 'uv.lock'],
  ...[
    'Cargo.toml',
    'Cargo.lock',
    'go.mod',
    'go.sum',
    'Gemfile*',
    'composer.json',
    'composer.lock',
    'pom.xml',
    'build.gradle*',
  ],
];

/** Running the tests changes these, so they are put back without a word. */
export const CACHES = ['__pycache__/', '.cache/', '.vite*/', '.package-lock.json'];

/** The pattern that matches just this path. */
export function asPattern(path: string): string {
  return `/${path.replace(/[\\*?[]| $/g, '\\$&')}`;
}
