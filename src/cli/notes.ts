import { clean } from '../model/format.ts';
import { SCRIPTED_NOTICE } from '../model/scoreboard.ts';
import type { Recording } from '../replay/recording.ts';

/** On standard error, so that what is piped on is the recording alone. */
export function printNotes({ battle, notes }: Recording): void {
  for (const note of [...notes, ...(battle.scripted ? [SCRIPTED_NOTICE] : [])])
    console.error(`ptybout: ${clean(note)}`);
}
