import type { Exit, Usage } from './result.ts';
import { tokensOf } from './state.ts';

const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))/g;
/** Controls, and the marks that reorder the text around them. */
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu;

/** Makes anyone's text one line that a terminal can only print. */
export function clean(text: string): string {
  return text.replace(ESCAPE_SEQUENCE, '').trim().replace(/\r?\n/g, ' ⏎ ').replace(UNSAFE, ' ');
}

/** As `clean`, but keeps the lines and their indentation. */
export function cleanLines(text: string): string {
  return text
    .replace(ESCAPE_SEQUENCE, '')
    .split(/\r?\n/)
    .map((line) => line.replace(UNSAFE, ' '))
    .join('\n');
}

/** JSON leaves C1 controls as they are, and a terminal obeys them. */
export function toJson(value: unknown, indent?: number): string {
  const escape = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, indent).replace(/[\x7f-\x9f]/g, escape);
}

export function formatClock(seconds: number): string {
  const whole = Math.floor(Math.max(0, seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}

export function formatSeconds(seconds: number): string {
  return seconds < 60 ? `${seconds.toFixed(1)}s` : formatClock(seconds);
}

/** Rounds down, so that only a full score reads as 1. */
export function formatScore(score: number | null): string {
  return score === null ? '–' : String(Math.floor(score * 1000 + 1e-9) / 1000);
}

export function formatBytes(bytes: number): string {
  const megabytes = bytes / 2 ** 20;
  return megabytes < 1000 ? `${Math.round(megabytes)} MB` : `${(megabytes / 1024).toFixed(1)} GB`;
}

function formatCount(count: number): string {
  if (count < 1000) return String(count);
  return count < 1e6 ? `${Math.round(count / 1000)}k` : `${(count / 1e6).toFixed(1)}M`;
}

export function formatTokens(usage: Usage): string {
  return `${formatCount(tokensOf(usage))} tokens`;
}

export function formatDollars(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 3 : 2)}`;
}

/** An unknown price is said to be unknown, and never shown as 0. */
export function formatSpend(usage: Usage): string {
  return `${formatTokens(usage)} · ${usage.usd === null ? '$ unknown' : formatDollars(usage.usd)}`;
}

export function formatBreakdown({ input, cacheWrite, cacheRead, output }: Usage): string {
  const [fresh, written, read, out] = [input, cacheWrite, cacheRead, output].map(formatCount);
  return `${fresh} in · ${written} cache write · ${read} cache read · ${out} out`;
}

export function describeRefusal({ what, needs }: { what: string; needs?: string }): string {
  return needs ? `needs --allow-host ${needs}: refused ${what}` : `refused ${what}`;
}

export function describeAnswer({ by, text }: { by: string; text: string }): string {
  return `${by === '--approve' ? 'ptybout' : `a ${by}`} answered: ${text}`;
}

export function describeTermios({ raw, echo }: { raw: boolean; echo: boolean }): string {
  return `mode: raw ${raw ? 'on' : 'off'}, echo ${echo ? 'on' : 'off'}`;
}

export function formatExit({ code, signal }: Exit): string {
  return signal ?? `code ${code}`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function listed(items: readonly string[], last = 'and'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${last} ${items.at(-1)}`;
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}
