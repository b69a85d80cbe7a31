import { parse as parseLoosely } from 'jsonc-parser';
import * as z from 'zod';
import { InputError } from '../input/error.ts';
import { parseJson, readBytes, type Tape } from './reader.ts';
import type { Step } from './timing.ts';

const side = z.int().min(1).max(1000);
const header = z
  .union([
    z.object({ version: z.literal(1), width: side, height: side, stdout: z.array(z.tuple([z.number(), z.string()])) }),
    z.object({ version: z.literal(2), width: side, height: side }),
    z.object({ version: z.literal(3), term: z.object({ cols: side, rows: side }) }),
  ])
  .and(z.object({ title: z.string().nullish() }));
const entry = z.tuple([z.number(), z.string(), z.unknown()]);

export interface Cast extends Tape {
  markers: { t: number; label: string }[];
  title: string;
}

export function readCast(file: string): Cast {
  return parseCast(new TextDecoder().decode(readBytes(file)), file);
}

/** Reads asciicast v1, v2 and v3. */
export function parseCast(text: string, file: string): Cast {
  const version = Number(/^\s*\{[^]*?"version"\s*:\s*(\d+)/.exec(text)?.[1]);
  if (!version) throw new InputError(`${file}:1: this is not an asciicast: it has no header with a version.`);
  if (version > 3)
    throw new InputError(`${file} is asciicast v${version}, and this ptybout reads up to v3. Upgrade ptybout.`);

  let isCut = version === 1 && !text.trimEnd().endsWith('}');
  const [first = '', ...lines] = version === 1 ? [isCut ? closeUp(text) : text] : text.split('\n');
  const head = parseJson(first, header, `${file}:1`);
  const entries =
    head.version === 1 ? head.stdout.map(([delay, data]): z.infer<typeof entry> => [delay, 'o', data]) : [];
  for (const [index, line] of lines.entries()) {
    if (line.trim() === '' || line.startsWith('#')) continue;
    try {
      entries.push(parseJson(line, entry, `${file}:${index + 2}`));
    } catch (error) {
      isCut = index === lines.length - 1;
      if (!isCut) throw error;
    }
  }

  const size = head.version === 3 ? head.term : { cols: head.width, rows: head.height };
  const steps: Step[] = [{ t: 0, stream: 'size', size }];
  const bytes = { in: [] as Buffer[], out: [] as Buffer[] };
  const markers: Cast['markers'] = [];
  let t = 0;
  for (const [time, code, data] of entries) {
    // Only v2 gives times since the start; the others give intervals.
    t = Math.max(t, version === 2 ? time : t + time);
    const [, cols, rows] = (code === 'r' && /^(\d{1,3}|1000)x(\d{1,3}|1000)$/.exec(String(data))) || [];
    if (cols) steps.push({ t, stream: 'size', size: { cols: Number(cols), rows: Number(rows) } });
    if (code === 'm') markers.push({ t, label: String(data) });
    if (code === 'o' || code === 'i') {
      const [stream, chunk] = [code === 'o' ? 'out' : 'in', Buffer.from(String(data))] as const;
      bytes[stream].push(chunk);
      steps.push({ t, stream, length: chunk.length });
    }
  }
  return { steps, in: Buffer.concat(bytes.in), out: Buffer.concat(bytes.out), markers, isCut, title: head.title ?? '' };
}

/** Version 1 is one JSON document. This keeps the whole frames of one that was cut off. */
function closeUp(text: string): string {
  const { stdout = [], ...head } = parseLoosely(text) as { stdout?: unknown[] };
  return JSON.stringify({ ...head, stdout: stdout.slice(0, -1) });
}
