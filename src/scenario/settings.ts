import * as z from 'zod';
import { readToml } from '../input/files.ts';
import { type Mode, MODES } from '../model/battle.ts';

type Variables = Record<string, string>;

export interface Settings {
  summary: string;
  mode: Mode;
  graceSeconds: number;
  leastReplySeconds: number;
  /** Names, in which `{fighter}` stands for each fighter's program. */
  bystanders: string[];
  timeLimit: number;
  verifierSeconds: number;
  buildSeconds: number;
  imageName?: string;
  workdir?: string;
  memoryBytes?: number;
  storageBytes?: number;
  cpus?: number;
  /** For every arena, and for the verifier's and the oracle's alone. A value may name one of `--env` as `${NAME}`. */
  env: { all: Variables; verifier: Variables; solution: Variables };
  /** What the task asks for. Only the user can open anything. */
  network?: 'public' | 'no-network' | 'allowlist';
  wantedHosts: string[];
}

const MAX_SECONDS = 7 * 24 * 3600;

export const DEFAULTS: Settings = {
  summary: '',
  mode: 'race',
  graceSeconds: 0,
  leastReplySeconds: 0,
  bystanders: [],
  timeLimit: 600,
  verifierSeconds: 600,
  buildSeconds: 600,
  env: { all: {}, verifier: {}, solution: {} },
  wantedHosts: [],
};

const seconds = z.number().positive().max(MAX_SECONDS);
const env = z.record(z.string().regex(/^[^=\0]+$/), z.coerce.string());
const megabytes = z
  .number()
  .positive()
  .transform((amount) => amount * 2 ** 20);
/** The older spelling of a size, such as "2G". */
const sized = z
  .string()
  .regex(/^\d+(\.\d+)? ?[kmg]i?b?$/i, 'write a size as "2G" or "512M".')
  .transform((text) => parseFloat(text) * 1024 ** ('kmg'.indexOf(/[kmg]/.exec(text.toLowerCase())![0]) + 1));
/** A task that needs this is refused, and not run as another task. */
const refused = (what: string) =>
  z
    .unknown()
    .refine(
      (value) => !value || (Array.isArray(value) && value.length === 0),
      `ptybout cannot run a task with ${what}.`,
    );
const onlyRoot = z
  .unknown()
  .refine(
    (user) => ['root', '0'].includes(String(user)),
    'ptybout cannot run a task with a user other than root: an arena has only one.',
  );
const table = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).partial();

const ours = table({
  summary: z.string(),
  mode: z.string().toLowerCase().pipe(z.enum(MODES)),
  grace_sec: z.number().min(0).max(MAX_SECONDS),
  min_reply_sec: z.number().min(0).max(120),
  bystanders: z
    .array(z.string().regex(/^(\w|\{fighter\})([\w.-]|\{fighter\})*$/, 'use letters, digits, . _ - and {fighter}.'))
    .max(8),
});

/** Harbor's task.toml. The tables that say how a task runs are strict, so that nothing in them is silently ignored. */
const taskToml = z
  .object({
    metadata: z.object({ ptybout: ours.optional() }),
    steps: refused('several steps'),
    agent: table({ timeout_sec: seconds, user: onlyRoot }),
    verifier: table({ timeout_sec: seconds, user: onlyRoot, env }),
    solution: table({ env }),
    environment: table({
      docker_image: z.string().regex(/^\w\S*$/, "this is not an image's name."),
      build_timeout_sec: seconds,
      workdir: z.string().startsWith('/'),
      env,
      cpus: z.number().positive(),
      memory_mb: megabytes,
      storage_mb: megabytes,
      memory: sized,
      storage: sized,
      network_mode: z.enum(['public', 'no-network', 'allowlist']),
      allowed_hosts: z.array(z.string()),
      allow_internet: z.boolean(),
      os: z.literal('linux', 'ptybout cannot run a task with a system other than Linux.'),
      gpus: refused('GPUs'),
      gpu_types: refused('GPUs'),
      mcp_servers: refused('MCP servers'),
      healthcheck: refused('a health check'),
      skills_dir: refused('a folder of skills'),
    }),
  })
  .partial();

export function readSettings(file: string): Settings {
  const { metadata, agent, verifier, solution, environment = {} } = readToml(file, taskToml);
  const own = metadata?.ptybout;
  const { allow_internet: hasInternet } = environment;
  return {
    summary: own?.summary ?? DEFAULTS.summary,
    mode: own?.mode ?? DEFAULTS.mode,
    graceSeconds: own?.grace_sec ?? DEFAULTS.graceSeconds,
    leastReplySeconds: own?.min_reply_sec ?? DEFAULTS.leastReplySeconds,
    bystanders: own?.bystanders ?? DEFAULTS.bystanders,
    timeLimit: agent?.timeout_sec ?? DEFAULTS.timeLimit,
    verifierSeconds: verifier?.timeout_sec ?? DEFAULTS.verifierSeconds,
    buildSeconds: environment.build_timeout_sec ?? DEFAULTS.buildSeconds,
    imageName: environment.docker_image,
    workdir: environment.workdir,
    memoryBytes: environment.memory_mb ?? environment.memory,
    storageBytes: environment.storage_mb ?? environment.storage,
    cpus: environment.cpus,
    env: { all: environment.env ?? {}, verifier: verifier?.env ?? {}, solution: solution?.env ?? {} },
    network:
      environment.network_mode ?? (hasInternet === undefined ? undefined : hasInternet ? 'public' : 'no-network'),
    wantedHosts: environment.allowed_hosts ?? [],
  };
}
