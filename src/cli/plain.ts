import { needsPerson } from '../model/diagnosis.ts';
import type { Timed } from '../model/events.ts';
import { clean, formatExit, formatScore, formatSeconds, shorten } from '../model/format.ts';
import { noteOf } from '../model/notes.ts';
import { SCRIPTED_NOTICE } from '../model/scoreboard.ts';
import { elapsed, type State } from '../model/state.ts';

const MAX_TEXT = 200;

/** One line for an event, given the state after it. Polls and the like get none, and are only in the record. */
export function lineFor(event: Timed, state: State): string {
  const text = describe(event, state);
  if (!text) return '';
  const width = Math.max('baseline'.length, ...state.fighters.map(({ name }) => name.length));
  const time = state.bell === null ? '' : elapsed(state, event.t).toFixed(2);
  const who = 'subject' in event ? (event.subject ?? 'baseline') : 'fighter' in event ? event.fighter : '';
  return `${time.padStart(7)}  ${clean(who ?? '').padEnd(width)}  ${clean(text)}\n`;
}

function describe(event: Timed, state: State): string | false {
  const { battle } = state;
  switch (event.type) {
    case 'start': {
      const names = battle.fighters.map(({ name }) => name).join(' vs ');
      return `${battle.scenario.name} · ${battle.mode} · ${names}${battle.scripted ? ` · ${SCRIPTED_NOTICE}` : ''}`;
    }
    case 'ready':
    case 'bell':
      return event.type;
    case 'command':
      return `$ ${shorten(event.text, MAX_TEXT)}`;
    case 'command-end': {
      const entry = state.fighters
        .find(({ name }) => name === event.fighter)
        ?.feed.find((e) => 'id' in e && e.id === event.id);
      if (!entry || event.ok === null) return false;
      return `${event.ok ? '✓' : '✗'} ${shorten(entry.text, MAX_TEXT)} (${formatSeconds(event.t - entry.t)})`;
    }
    case 'reply':
      return (
        event.main &&
        event.text !== '' &&
        (event.outcome === 'ok' ? `says: ${shorten(event.text, MAX_TEXT)}` : event.text)
      );
    case 'stall': {
      const { stall } = event;
      const isTrouble = stall && (needsPerson(stall) || stall.kind === 'stuck' || stall.kind === 'stopped');
      return Boolean(isTrouble) && `waiting (${stall?.kind}): ${stall?.evidence}`;
    }
    case 'review':
      return `reviewing ${event.of}'s change`;
    case 'warning':
      return event.text;
    case 'exit':
      return (
        !state.halt && state.fighters.some((f) => f.name === event.fighter && f.exit) && `exit: ${formatExit(event)}`
      );
    case 'end':
      return `end: ${event.end} after ${formatSeconds(event.seconds)}${event.detail ? `: ${event.detail}` : ''}`;
    case 'stop':
      return event.stopped ? 'stopped' : 'running again';
    case 'evidence':
      return event.text;
    case 'verify':
      return event.baseline ? 'verifying its baseline' : 'verifying';
    case 'score':
      return `score: ${formatScore(event.score)}${event.problem ? ` (${event.problem})` : ''}`;
    case 'void':
    case 'abort':
      return `${event.type}: ${event.cause}`;
    default:
      return noteOf(event) ?? false;
  }
}
