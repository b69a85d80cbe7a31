/** Where things are inside an arena. Scenarios and fighters rely on these. */
export const WORKSPACE = '/app';
export const HOSTNAME = 'arena';
export const HOME = '/home/fighter';
export const TASK = '/battle/task.md';
/** The files of container/ that an arena needs. */
export const TOOLS = '/opt/ptybout';
/** Not 127.0.0.1, which `--allow-host` can send through the proxy. */
export const GATEWAY_HOST = '127.0.47.1';
export const GATEWAY_PORT = 47100;
export const GATEWAY = `http://${GATEWAY_HOST}:${GATEWAY_PORT}`;

/** A socket that listens at the gateway's address, for `listen` of a server. */
export type Listener = object;

export interface Mount {
  from: string;
  to: string;
  writable?: boolean;
  /** Makes `from` a layer over these, the lowest first. A layer holds its files in `files`, beside an empty `work`. */
  below?: string[];
}

/** A program to run in an arena, and all that it gets beyond the system's own programs. */
export interface Program {
  argv: string[];
  mounts: Mount[];
  env: Record<string, string>;
  /** The default is the workspace. */
  cwd?: string;
  /** The variables of the image that is mounted at `/`, if one is. All others come before them. */
  imageEnv?: Record<string, string>;
  /** A shell command that must succeed in the arena first. What it prints is the reason for not starting. */
  check?: string;
}

/** The model APIs that the gateway speaks. */
export type Api = 'messages' | 'responses';

/** An agent as npm ships it, and where it is kept once installed. */
export interface AgentPackage {
  title: string;
  name: string;
  version: string;
  folder: string;
  /** About this large when unpacked. Only the progress bar depends on it. */
  bytes: number;
  /** Its install script runs, which no agent's does. */
  compiles?: boolean;
}

/** An image to pull, to build, or either. */
export interface ImageSource {
  name?: string;
  build?: { file: string; folder: string; hash: string; seconds: number };
}

/** Where a program works. */
export type Place = Pick<Program, 'mounts' | 'cwd' | 'imageEnv'>;
