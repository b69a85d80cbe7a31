import { reduce } from '../../src/model/reduce.ts';
import { nextRuling } from '../../src/model/rulings.ts';
import { initialState } from '../../src/model/state.ts';

export function battleOf(names, changes = {}) {
  const fighter = (name) => ({
    name,
    kind: 'cmd',
    agent: true,
    version: null,
    model: null,
    scripted: false,
    settings: {},
  });
  return {
    format: 1,
    id: 'id',
    started: '',
    ptybout: '0',
    scenario: { name: 'test', hash: '', task: '', setup: null },
    repo: null,
    allowedHosts: [],
    budget: null,
    mode: 'race',
    timeLimit: 600,
    graceSeconds: 0,
    leastReplySeconds: 0,
    bystanders: [],
    hasVerifier: true,
    scripted: false,
    fighters: names.map(fighter),
    ...changes,
  };
}

/** The state after the bell and these events, with each ruling made when it falls due, up to the time `until`. */
export function play(battle, events, until = 0, isWatched = false) {
  let state = reduce(initialState(battle), { type: 'bell', t: 0 });
  const ticks = Array.from({ length: until * 20 + 1 }, (_, index) => ({ t: index / 20 }));
  for (const event of [...events, ...ticks].sort((a, b) => a.t - b.t)) {
    if (event.type) state = reduce(state, event);
    for (let ruling; (ruling = nextRuling(state, event.t, isWatched));) {
      state = reduce(state, { ...ruling, t: event.t });
    }
  }
  return state;
}

/** A request and its reply, a tenth of a second apart. */
export function exchange(fighter, t, reply = {}) {
  return [
    { type: 'request', fighter, t: t - 0.1, main: reply.main ?? true, model: 'm' },
    { type: 'reply', fighter, t, main: true, outcome: 'ok', final: true, text: 'Done.', usage: null, ...reply },
  ];
}
