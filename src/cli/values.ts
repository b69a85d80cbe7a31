import { InvalidArgumentError } from 'commander';
import { suggest } from '../input/suggest.ts';
import type { Budget, Size } from '../model/battle.ts';
import { DEFAULT_LIMITS, type Limits } from '../model/limits.ts';

const MAX_DAYS = 7;
const SECONDS_IN: Record<string, number> = { ms: 0.001, '': 1, s: 1, sec: 1, m: 60, min: 60, h: 3600 };
const MAX_SIDE = 1000;

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Seconds from `90`, `90s`, `1m30s` or `1:30`. It may be 0, or negative for a time before the bell. */
export function parseMoment(text: string): number {
  const [, sign, body = ''] = /^(-?)(.*)$/s.exec(text.trim().toLowerCase()) ?? [];
  const parts = [...body.matchAll(/(\d+(?:\.\d+)?|\.\d+) ?(ms|sec|min|[smh]|$) ?/gy)];
  let seconds = NaN;
  if (/^\d+(:[0-5]\d){1,2}(\.\d+)?$/.test(body))
    seconds = body.split(':').reduce((sum, part) => sum * 60 + Number(part), 0);
  else if (body && parts.map(([whole]) => whole).join('') === body) {
    seconds = parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * SECONDS_IN[unit!]!, 0);
  }
  if (Number.isNaN(seconds)) throw new InvalidArgumentError('Write a time as 90s, 5m, 1m30s or 1:30.');
  return sign ? -seconds : seconds;
}

export function parseDuration(text: string): number {
  const seconds = parseMoment(text);
  if (seconds <= 0 || seconds > MAX_DAYS * 86_400)
    throw new InvalidArgumentError(`It must be above 0 and at most ${MAX_DAYS} days.`);
  return seconds;
}

export function parseSize(text: string): Size {
  const [cols = 0, rows = 0] = /^(\d+) ?[x×] ?(\d+)$/i.exec(text.trim())?.slice(1).map(Number) ?? [];
  if (cols < 2 || rows < 1 || Math.max(cols, rows) > MAX_SIDE) {
    throw new InvalidArgumentError(`Write a size as 100x30, from 2x1 to ${MAX_SIDE}x${MAX_SIDE}.`);
  }
  return { cols, rows };
}

/** Adds one `NAME=VALUE` to the limits given so far. A size needs its unit, and a count may have k or M. */
export function parseLimit(text: string, earlier: Partial<Limits> = {}): Partial<Limits> {
  const [given = '', value = ''] = text.split('=');
  const name = oneOf(Object.keys(DEFAULT_LIMITS) as (keyof Limits)[])(given);
  const isCount = name === 'files' || name === 'processes';
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([kmg]?)(?:i?b)?$/.exec(value.trim().toLowerCase()) ?? [];
  const limit = Math.round(Number(amount) * (isCount ? 1000 : 1024) ** ['', 'k', 'm', 'g'].indexOf(unit));
  if (!(limit > 0) || !(unit || isCount))
    throw new InvalidArgumentError(`Write it as ${name}=${isCount ? '5000' : '512M'}.`);
  if (name === 'output' && limit >= 2 ** 31)
    throw new InvalidArgumentError('A record opens only with under 2G of output a fighter.');
  return { ...earlier, [name]: limit };
}

export function oneOf<Word extends string>(words: readonly Word[]): (text: string) => Word {
  return (text) => {
    const word = words.find((known) => known === text.trim().toLowerCase());
    if (!word) throw new InvalidArgumentError(suggest(text, words));
    return word;
  };
}

export function parseSpeed(text: string): number {
  const speed = Number(text.replace(/[x×]$/i, ''));
  if (!(speed >= 1 / 16 && speed <= 64)) throw new InvalidArgumentError('Give a number from 0.0625 to 64.');
  return speed;
}

/** A small bare number is refused: a shell turns an unquoted $2.50 into .50, and 5 could be either unit. */
export function parseBudget(text: string): Budget {
  const compact = text.toLowerCase().replace(/[\s_]|,(?=\d{3})/g, '');
  const [, before, dollars, after] = /^(\$|usd)?(\d*\.?\d+)(\$|usd|dollars?)?$/.exec(compact) ?? [];
  if ((before || after) && Number(dollars) > 0) return { unit: 'usd', amount: Number(dollars) };
  const [, count, scale, word] = /^(\d*\.?\d+)([km])?(tokens?|tok|t)?$/.exec(compact) ?? [];
  const amount = Math.round(Number(count) * (scale === 'm' ? 1e6 : scale ? 1e3 : 1));
  if (amount > 0 && (scale || word || amount >= 1000)) return { unit: 'tokens', amount };
  throw new InvalidArgumentError("Write dollars as 2usd or '$2', and tokens as 500k or 800tokens.");
}
