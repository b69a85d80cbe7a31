import { statSync } from 'node:fs';
import { cleanLines } from '../model/format.ts';
import { readCast } from '../record/cast.ts';
import { chooseFighter, openRecord, readTape, type Tape } from '../record/reader.ts';
import { findRecord } from '../record/store.ts';
import { Terminal } from '../terminal/terminal.ts';

export default function screen(source: string, fighter: string | undefined, options: { at?: number }): void {
  const tape = isCast(source) ? castTape(source) : recordTape(source, fighter);
  const terminal = new Terminal({ cols: 80, rows: 24 });
  let played = 0;
  for (const [index, step] of tape.steps.entries()) {
    if (index > 0 && step.t > (options.at ?? Infinity)) break;
    if (step.stream === 'size') terminal.resize(step.size);
    if (step.stream === 'out') terminal.write(tape.out.subarray(played, (played += step.length)));
  }
  console.log(cleanLines(terminal.lines().join('\n')));
}

function isCast(source: string): boolean {
  return /\.cast$/i.test(source) || (statSync(source, { throwIfNoEntry: false })?.isFile() ?? false);
}

function castTape(file: string): Tape {
  const cast = readCast(file);
  if (cast.isCut) console.error('ptybout: the cast is cut off in its last line, which is left out.');
  return cast;
}

function recordTape(name: string, fighter: string | undefined): Tape {
  const record = openRecord(findRecord(name));
  if (record.battle.scripted) console.error('ptybout: this battle ran on a scripted model.');
  return readTape(record, chooseFighter(record.battle, fighter));
}
