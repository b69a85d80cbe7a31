import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

// A folder imports only from the floors below its own.
const floors = [
  ['model', 'input'],
  ['arena', 'gateway', 'fighters', 'terminal', 'scenario', 'record', 'policy', 'host', 'components'],
  ['workspace', 'referee'],
  ['battle', 'replay'],
  ['display', 'series', 'drill'],
  ['export'],
  ['cli'],
];
const drawing = ['display', 'components'];
const pure = ['model', 'components'];

function importRules(folder, floor) {
  const forbidden = floors
    .slice(floor)
    .flat()
    .filter((other) => other !== folder);
  const patterns = [
    forbidden.length > 0 && {
      regex: `^(\\.\\./)+(src/)?(${forbidden.join('|')})/`,
      message: `${folder}/ imports only from lower floors.`,
    },
    !drawing.includes(folder) && {
      regex: `^(ink|react)($|/)${folder === 'export' ? '' : '|/(display|components)/'}`,
      allowTypeImports: true,
      message:
        'Only display/ and components/ draw. Load display/ with import(), so that a run without a screen skips it.',
    },
    pure.includes(folder) && { regex: '^(node:|execa$)|/input/', message: `${folder}/ does no I/O.` },
  ];
  return {
    files: [folder === 'components' ? 'components/**' : `src/${folder}/**`],
    rules: { 'no-restricted-imports': ['error', { patterns: patterns.filter(Boolean) }] },
  };
}

const vendor = '/claude|codex|anthropic|openai/i';

export default defineConfig(
  { ignores: ['dist'] },
  { files: ['test/export/**'], languageOptions: { globals: globals.browser } },
  js.configs.recommended,
  // Control characters are what this program is about.
  { languageOptions: { globals: globals.node }, rules: { 'no-control-regex': 'off' } },
  {
    files: ['**/*.{ts,tsx}'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  floors.flatMap((folders, floor) => folders.map((folder) => importRules(folder, floor))),
  {
    files: ['src/**', 'components/**'],
    ignores: ['src/fighters/**', 'src/gateway/dialects/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: `Identifier[name=${vendor}], Literal[value=${vendor}], TemplateElement[value.raw=${vendor}]`,
          message: 'Vendor names belong in fighters/ and gateway/dialects/.',
        },
      ],
    },
  },
);
