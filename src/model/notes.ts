import { describeBlow } from './blows.ts';
import type { Event } from './events.ts';
import { describeAnswer, describeRefusal } from './format.ts';
import { describeOverwrite } from './scoreboard.ts';

/** What an event says in a fighter's feed, for those that are neither commands nor routine. */
export function noteOf(event: Event): string | undefined {
  switch (event.type) {
    case 'retry':
      return `model API: ${event.cause}, retrying`;
    case 'refusal':
      return describeRefusal(event);
    case 'compaction':
      return 'compacted its context';
    case 'restored':
      return `put back ${event.files.join(', ')}`;
    case 'answer':
      return describeAnswer(event);
    case 'blow':
      return `hits ${event.main ? '' : 'a process of '}${event.target} with ${describeBlow(event)}`;
    case 'overwrite':
      return describeOverwrite(event);
    default:
      return undefined;
  }
}
