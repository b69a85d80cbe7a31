import { cleanLines } from '../model/format.ts';
import { chooseFighter } from '../record/reader.ts';
import { Deck } from '../replay/deck.ts';
import { openRecording } from '../replay/recording.ts';
import { printNotes } from './notes.ts';

export default function screen(source: string, fighter: string | undefined, options: { at?: number }): void {
  const recording = openRecording([source]);
  const name = chooseFighter(recording.battle, fighter);
  const deck = new Deck(recording.tapes[recording.battle.fighters.findIndex((entry) => entry.name === name)]!);
  deck.seek(options.at ?? Infinity);
  printNotes(recording);
  console.log(cleanLines(deck.terminal.lines().join('\n')));
}
