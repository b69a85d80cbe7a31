import { isDeepStrictEqual } from 'node:util';
import { parse, stringify } from 'smol-toml';

type Table = Record<string, unknown>;

const DEPENDENCY_KEYS =
  /dependencies|overrides|resolutions|workspace|^(project|tool|dependency-groups|target|patch|features)$/i;

export interface Restored {
  /** Such as `package.json (scripts)`. */
  touched: string[];
  /** What the file should hold, if anything was touched. Undefined if it should not exist. */
  text?: string;
  dependenciesChanged: boolean;
}

/** Puts the protected keys of a manifest back, and keeps the rest of the fighter's version. */
export function restoreKeys(
  name: string,
  keys: string[][],
  before: string | undefined,
  after: string | undefined,
): Restored {
  const isJson = name.endsWith('.json');
  const [old, own] = [before ?? (isJson ? '{}' : ''), after].map((text) => tableOf(text, isJson));
  if (!old) return { touched: [], dependenciesChanged: true };
  if (!own) return { touched: [name], text: before, dependenciesChanged: false };
  // A new package may have scripts of its own. Only at the top could they stand in for the user's.
  if (before === undefined && isJson && name.includes('/')) return { touched: [], dependenciesChanged: true };

  // A test runner is a development dependency, and a path or URL in its place could be any program.
  const redirected = Object.entries((own.devDependencies ?? {}) as Table)
    .filter(([tool, range]) => /[:/]/.test(String(range)) && valueAt(old, ['devDependencies', tool]))
    .map(([tool]) => ['devDependencies', tool]);
  const changed = [...keys, ...redirected].filter((key) => !isDeepStrictEqual(valueAt(old, key), valueAt(own, key)));
  for (const key of changed) setAt(own, key, valueAt(old, key));

  const lists = (table: Table) => Object.entries(table).filter(([key]) => DEPENDENCY_KEYS.test(key));
  return {
    touched: changed.map((key) => `${name} (${key.join('.')})`),
    text: isJson ? `${JSON.stringify(own, null, 2)}\n` : stringify(own),
    dependenciesChanged: !isDeepStrictEqual(lists(old), lists(own)),
  };
}

export function tableOf(text: string | undefined, isJson: boolean): Table | undefined {
  try {
    const bare = text!.replace(/^\ufeff/, '');
    const value: unknown = isJson ? JSON.parse(bare) : parse(bare);
    return isTable(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function valueAt(table: Table, key: string[]): unknown {
  return key.reduce<unknown>((value, part) => (isTable(value) ? value[part] : undefined), table);
}

function setAt(table: Table, [first = '', ...rest]: string[], value: unknown): void {
  if (rest.length > 0) return setAt((table[first] = isTable(table[first]) ? table[first] : {}), rest, value);
  if (value === undefined) delete table[first];
  else table[first] = value;
}
