import { InputError } from '../input/error.ts';
import type { Ask, Dialect } from './dialect.ts';

export interface Call {
  /** Below the base URL, with its query. */
  path: string;
  headers: Record<string, string>;
  body: Buffer;
  ask: Ask;
  signal: AbortSignal;
}

/** Where a fighter's model requests go: a vendor, or the scripted model. */
export interface Upstream {
  dialect: Dialect;
  name: string;
  send: (call: Call) => Promise<Response>;
  /** Takes the key out of a text. Some servers quote it in their errors. */
  redact: (text: string) => string;
}

/** The vendor's API, with the key and endpoint read as its SDK reads them: trimmed, and unset if empty. */
export function vendorUpstream(dialect: Dialect, fighter: string): Upstream {
  const { keyVariable, baseVariable } = dialect;
  const key = process.env[keyVariable]?.trim();
  if (!key) {
    throw new InputError(
      `${fighter} needs an API key: set ${keyVariable}. To see a battle with no key, run \`ptybout demo\`.`,
    );
  }
  if (/[^ -~]/.test(key)) throw new InputError(`${keyVariable} holds a character that no key has. Copy the key again.`);

  const base = (process.env[baseVariable]?.trim() || dialect.defaultBase).replace(/\/+$/, '');
  const url = URL.canParse(base) ? new URL(base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new InputError(
      `${baseVariable} must be an http or https URL with no user in it, such as ${dialect.defaultBase}.`,
    );
  }
  return {
    dialect,
    name: url.host,
    redact: (text) => text.replaceAll(key, '[key]'),
    send: ({ path, headers, body, signal }) =>
      globalThis.fetch(base + path, {
        method: 'POST',
        headers: { ...headers, ...dialect.authorize(key), 'accept-encoding': 'identity' },
        body,
        signal,
        // Following a redirect would hand the key to whoever it names.
        redirect: 'manual',
      }),
  };
}
