import { createWriteStream, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { causeOf, InputError } from '../input/error.ts';
import { isWithin } from '../input/paths.ts';
import { clean } from '../model/format.ts';
import { type BattleRecord, openRecord } from '../record/reader.ts';
import { findRecord } from '../record/store.ts';
import { fromRecord, type Recording } from '../replay/recording.ts';
import { batched } from './batches.ts';
import { printNotes } from './notes.ts';

interface Options {
  format: 'cast' | 'html' | 'md';
  out: string;
}

export default async function exportRecord(name: string, options: Options): Promise<void> {
  const record = openRecord(findRecord(name));
  const recording = fromRecord(record);
  const files = await filesOf(record, recording, options);
  const clash = files.find(([file]) => isWithin(record.folder, file) && existsSync(file));
  if (clash) throw new InputError(`${clash[0]} is part of the record. Give --out another place.`);

  for (const [file, make] of files) {
    const pieces = make();
    try {
      mkdirSync(dirname(file), { recursive: true });
      await pipeline(batched(pieces), createWriteStream(file));
    } catch (error) {
      throw new InputError(`cannot write ${file}: ${causeOf(error)}.`);
    }
    console.log(clean(file));
  }
  printNotes(recording);
}

async function filesOf(
  record: BattleRecord,
  recording: Recording,
  { format, out }: Options,
): Promise<[string, () => Iterable<string>][]> {
  if (format === 'md')
    return import('../export/markdown.ts').then(({ toMarkdown }) => [[out, () => [toMarkdown(record)]]]);
  if (format === 'html')
    return import('../export/html.ts').then(({ toHtml }) => [
      [out, () => [unlessTooLong(() => toHtml(record, recording))]],
    ]);

  const [{ fighterCast }, { screenCast }] = await Promise.all([
    import('../export/cast.ts'),
    import('../export/screen.ts'),
  ]);
  const whole = /\.cast$/i.test(out) ? out : join(out, '_screen.cast');
  const own = (fighter: string) =>
    whole === out ? `${out.slice(0, -5)}.${fighter}.cast` : join(out, `${fighter}.cast`);
  const casts = record.battle.fighters.map(({ name }, seat): [string, () => Iterable<string>] => [
    own(name),
    () => fighterCast(recording, seat),
  ]);
  return [...casts, [whole, () => screenCast(recording)]];
}

function unlessTooLong(make: () => string): string {
  try {
    return make();
  } catch (error) {
    if (causeOf(error) !== 'Invalid string length') throw error;
    throw new InputError('the page would be over 500 MB. Use --format cast.');
  }
}
