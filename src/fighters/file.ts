import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { readToml } from '../input/files.ts';
import { cacheFolder } from '../input/paths.ts';
import { GATEWAY, HOME, TASK } from '../model/arena.ts';
import { claude, claudeKeys } from './claude.ts';
import { codex, codexKeys } from './codex.ts';
import { type AnswerRule, type Fighter, openingPrompt, PLACEHOLDER_KEY } from './fighter.ts';
import { command } from './programs.ts';

const PACKAGE = '/opt/agent';
const EXACT_VERSION = String.raw`\d+\.\d+\.\d+[\w.-]*`;

const pattern = z.string().transform((source, context) => {
  try {
    return new RegExp(source, 'm');
  } catch (error) {
    context.addIssue((error as Error).message);
    return z.NEVER;
  }
});

const answerRule = z.strictObject({
  when: pattern.refine((when) => !when.test(''), 'this matches any screen, and nothing is answered blindly.'),
  send: z.union([z.string().transform((keys) => [keys]), z.array(z.string())], {
    error: 'give the keys as text, or a list of texts.',
  }),
});

/** The keys of each kind of fighter file. */
function schemasFor(file: string) {
  const path = (kind: 'file' | 'folder') =>
    z
      .string()
      .transform((given) => locate(file, given))
      .refine((found) => existsSync(found) && statSync(found).isFile() === (kind === 'file'), {
        error: ({ input }) => `there is no ${kind} at ${String(input)}.`,
      });
  const any = z
    .object({
      name: z.string(),
      model: z.string(),
      env: z.record(z.string(), z.coerce.string()),
      answer: z.array(answerRule),
    })
    .partial().shape;
  const agent = {
    ...any,
    agent: z.string(),
    version: z
      .string()
      .regex(new RegExp(`^${EXACT_VERSION}$`), 'give an exact version, such as "1.2.3".')
      .optional(),
    binary: path('file')
      .transform((found) => realpathSync(found))
      .optional(),
    settings: path('folder').optional(),
    first_run: z.boolean().optional(),
  };
  const program = {
    ...any,
    command: z.string({ error: 'a fighter file needs an `agent` or a `command`.' }).min(1),
    package: z
      .string()
      .regex(new RegExp(`^(@[\\w.-]+/)?\\w[\\w.-]*@${EXACT_VERSION}$`), 'give an npm package as NAME@VERSION.')
      .optional(),
    api: z.enum(['messages', 'responses']).optional(),
    task: z.enum(['file', 'stdin', 'typed']).default('file'),
    ready: pattern.optional(),
    finish: z.enum(['exit', 'reply']).default('exit'),
    home: z.record(z.string().regex(/^(?!\/|(.*\/)?\.\.(\/|$))/), z.string()).default({}),
  };
  return {
    claude: z.strictObject({ ...agent, ...claudeKeys.shape }),
    codex: z.strictObject({ ...agent, ...codexKeys.shape }),
    program: z
      .strictObject(program)
      .refine(({ task, ready }) => task !== 'typed' || ready, {
        path: ['task'],
        error: 'a typed task needs `ready`: what the screen shows when the program can take it.',
      })
      .refine(({ finish, api }) => finish !== 'reply' || api, {
        path: ['finish'],
        error: 'finishing on a reply needs `api`.',
      }),
  };
}

const kindSchema = z.object({
  agent: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['claude', 'codex']))
    .optional(),
});

/** `stem` is its name, unless the command line gives it another or a rival has that one. */
export function readFighterFile(file: string): { fighter: Fighter; stem: string } {
  const schemas = schemasFor(file);
  const read = <T extends { name?: string; env?: Record<string, string>; answer?: AnswerRule[] }>(
    schema: z.ZodType<T>,
    make: (keys: T) => Fighter,
  ) => {
    const keys = readToml(file, schema);
    const fighter = make(keys);
    const env = Object.entries(keys.env ?? {}).map(([name, value]) => [name, filled(value)] as const);
    const program = { ...fighter.program, env: { ...fighter.program.env, ...Object.fromEntries(env) } };
    const stem = basename(file)
      .replace(/\.toml$/i, '')
      .replace(/[^\p{L}\p{M}\p{N}._+-]+/gu, '-')
      .replace(/^[._+-]+/, '');
    return {
      fighter: { ...fighter, program, answers: keys.answer },
      stem: keys.name ?? (stem.slice(0, 29) || fighter.kind),
    };
  };
  const { agent } = readToml(file, kindSchema);
  if (agent === 'claude') return read(schemas.claude, claude);
  return agent === 'codex' ? read(schemas.codex, codex) : read(schemas.program, otherProgram);
}

/** The host's paths that a TOML file would name as a fighter file. */
export function pathsNamedBy(file: string): string[] {
  const { settings, binary } = readToml(file, z.looseObject({}));
  return [settings, binary].filter((given) => typeof given === 'string').map((given) => locate(file, given));
}

/** A path in a fighter file counts from its folder. */
function locate(file: string, given: string): string {
  return resolve(dirname(file), given.replace(/^~(?=\/|$)/, homedir()));
}

function filled(text: string): string {
  return text.replaceAll('{gateway}', GATEWAY);
}

function otherProgram(keys: z.infer<ReturnType<typeof schemasFor>['program']>): Fighter {
  const { api, task, finish } = keys;
  const fighter = command(keys.command, task === 'stdin' ? `exec <${TASK}; ` : '');
  const [, name, version] = /^(.+)@(.+)$/.exec(keys.package ?? '') ?? [];
  const folder = join(cacheFolder(), `${name?.replace('/', '+')}-${version}`);
  const endpoints = {
    messages: { ANTHROPIC_BASE_URL: GATEWAY, ANTHROPIC_API_KEY: PLACEHOLDER_KEY },
    responses: { OPENAI_BASE_URL: `${GATEWAY}/v1`, OPENAI_API_KEY: PLACEHOLDER_KEY },
  };
  return {
    ...fighter,
    version: version ?? null,
    model: keys.model ?? null,
    settings: { ...fighter.settings, package: keys.package, api, task, finish },
    package: name && version ? { title: `${name} ${version}`, name, version, folder, bytes: 200e6 } : undefined,
    api: api && { dialect: api },
    typeTaskAt: task === 'typed' ? keys.ready : undefined,
    finishesOnReply: finish === 'reply',
    files: Object.fromEntries(Object.entries(keys.home).map(([path, text]) => [join(HOME, path), filled(text)])),
    program: {
      ...fighter.program,
      mounts: name ? [{ from: folder, to: PACKAGE }] : [],
      env: { BATTLE_PROMPT: openingPrompt(), BATTLE_MODEL: keys.model ?? '', ...(api && endpoints[api]) },
    },
  };
}
