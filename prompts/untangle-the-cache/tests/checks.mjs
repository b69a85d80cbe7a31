import { grade } from '/opt/ptybout/grade.mjs';

// A line is one step: actions done in the same tick, then an arrow and the events that must follow, in any order.
//
//   get A k s           caller A gets key k, with signal s if given; `abort s` aborts that with the reason "s"
//   resolve 1 x         the first load to have started resolves with x; `reject` is alike
//   returns k x         loads of k return x at once; `throws` is alike
//   flood N             gets N keys whose loads throw at once
//   on EVENT: ACTIONS   does the actions from inside the callback that reports the event
//
//   load 1 k            the first load starts, for key k; `dropped 1` is its signal being aborted
//   A = x, A ! x        caller A resolves, rejects with x
function story(options, text) {
  const lines = text.trim().split('\n');
  const parts = lines.map((line) => line.split('->').map((part) => part.trim()));
  const steps = parts.map(([step]) => step);
  const transcript = parts.map(([, events = '']) => events.split(', ').sort().join(', '));
  return [[{ options, steps }, transcript]];
}

await grade(new URL('driver.mjs', import.meta.url), {
  'callers share a load, and later ones its value': story(
    {},
    `get A a     -> load 1 a
     get B a
     resolve 1 x -> A = x, B = x
     get C a     -> C = x`,
  ),
  'a failure is shared and not stored': story(
    {},
    `get A a, get B a   -> load 1 a
     reject 1 undefined -> A ! undefined, B ! undefined
     get C a            -> load 2 a`,
  ),
  'a caller can retry as soon as it hears of a failure': story(
    {},
    `on A ! boom: get B a
     get A a       -> load 1 a
     reject 1 boom -> A ! boom, load 2 a
     resolve 2 x   -> B = x`,
  ),
  'falsy values and odd keys are stored': story(
    {},
    `set NaN zero, set __proto__ null, get A zero -> load 1 0
     resolve 1 undefined                          -> A = undefined
     get B zero, get C NaN, get D __proto__       -> B = undefined, C = 0, D = null
     get E 0                                      -> load 2 0`,
  ),
  'a load may return a plain value': story(
    { concurrency: 1 },
    `returns a x, get A a, get B a, get C b -> load 1 a, A = x, B = x, load 2 b
     get D a                                -> D = x`,
  ),
  'a load that throws frees its slot': story(
    { concurrency: 1 },
    `throws a boom, get A a, get B a, get C b -> load 1 a, A ! boom, B ! boom, load 2 b
     resolve 2 x                              -> C = x`,
  ),
  'loads start in queue order': story(
    { concurrency: 2 },
    `get A a, get B b, get C c, get D d, get E c -> load 1 a, load 2 b
     reject 2 boom                               -> B ! boom, load 3 c
     resolve 1 x                                 -> A = x, load 4 d`,
  ),
  'a new load cannot jump the queue': story(
    { concurrency: 1 },
    `on A = x: get C c
     get A a, get B b -> load 1 a
     resolve 1 x      -> A = x, load 2 b
     resolve 2 y      -> B = y, load 3 c`,
  ),
  'a long queue of loads that throw': story(
    { concurrency: 1 },
    `get A a, flood 10000 -> load 1 a
     resolve 1 x          -> A = x, 10000 rejected`,
  ),
  'an aborted signal comes before a stored value': story(
    { capacity: 2 },
    `set a x, set b y, abort s
     get A a s, get B c s -> A ! s, B ! s
     set d z, get C b     -> C = y`,
  ),
  'one caller leaves and the load goes on': story(
    {},
    `get A a s, get B a -> load 1 a
     abort s            -> A ! s
     resolve 1 x        -> B = x`,
  ),
  'the last caller to leave drops the load': story(
    {},
    `get A a s, get B a t -> load 1 a
     abort t              -> B ! t
     abort s              -> A ! s, dropped 1
     resolve 1 old
     get C a              -> load 2 a`,
  ),
  'nobody joins a dropped load': story(
    {},
    `get A a s, abort s, get B a -> load 1 a, A ! s, dropped 1, load 2 a
     reject 1 boom
     get C a
     resolve 2 x                 -> B = x, C = x`,
  ),
  'a dropped load keeps its slot': story(
    { concurrency: 1 },
    `get A a s, get B b -> load 1 a
     abort s            -> A ! s, dropped 1
     reject 1 boom      -> load 2 b`,
  ),
  'a load dropped in the queue loses its place': story(
    { concurrency: 1 },
    `get A a, get B b s, get C c -> load 1 a
     abort s, get D b            -> B ! s
     resolve 1 x                 -> A = x, load 2 c
     resolve 2 y                 -> C = y, load 3 b`,
  ),
  'callers may share a signal': story(
    { concurrency: 1 },
    `get A a s, get B a s, get C b s -> load 1 a
     abort s                         -> A ! s, B ! s, C ! s, dropped 1
     resolve 1 x`,
  ),
  'one caller finishing leaves a shared signal working': story(
    {},
    `get A a s, get B b s -> load 1 a, load 2 b
     resolve 1 x          -> A = x
     abort s              -> B ! s, dropped 2`,
  ),
  'no listener outlives a load': story(
    {},
    `get A a s, get B b s       -> load 1 a, load 2 b
     resolve 1 x, reject 2 boom -> A = x, B ! boom
     get C a s                  -> C = x
     listeners s                -> 0 listeners`,
  ),
  'no listener outlives set, close or an abort': story(
    {},
    `get A a s, get B b s, get C b t -> load 1 a, load 2 b
     abort t, set a x, close         -> A = x, B ! Error(closed), C ! t, dropped 1, dropped 2
     listeners s, listeners t        -> 0 listeners, 0 listeners`,
  ),
  'a value expires exactly at its ttl': story(
    { ttl: 10 },
    `set a x, set b y, time 9, get A a -> A = x
     time 10, get B b                  -> load 1 b`,
  ),
  'the ttl runs from storing, not from loading or reading': story(
    { ttl: 10 },
    `get A a              -> load 1 a
     time 50, resolve 1 x -> A = x
     time 59, get B a     -> B = x
     time 61, get C a     -> load 2 a`,
  ),
  'a ttl of 0 still shares loads': story(
    { ttl: 0 },
    `get A a, get B a -> load 1 a
     resolve 1 x      -> A = x, B = x
     get C a          -> load 2 a`,
  ),
  'a capacity of 0 still answers callers': story(
    { capacity: 0 },
    `get A a, get B b     -> load 1 a, load 2 b
     resolve 1 x, set b y -> A = x, B = y, dropped 2
     get C a, get D b     -> load 3 a, load 4 b`,
  ),
  'the least recently used value goes': story(
    { capacity: 2 },
    `set a x, set b y, get A a          -> A = x
     set c z, get B a, get C b, get D c -> B = x, load 1 b, D = z`,
  ),
  'replacing a value uses it and evicts nothing': story(
    { capacity: 2 },
    `set a x, set b y, set b z, get A a -> A = x
     set b w, set c v, get B b, get C a -> B = w, load 1 a`,
  ),
  'stale values go before fresh ones': story(
    { capacity: 2, ttl: 10 },
    `set a x, time 5, set b y, get A a -> A = x
     time 12, set c z, get B b         -> B = y`,
  ),
  'set answers the callers of a running load': story(
    {},
    `get A a, get B a -> load 1 a
     set a new        -> A = new, B = new, dropped 1
     resolve 1 old
     get C a          -> C = new`,
  ),
  'set drops a queued load': story(
    { concurrency: 1 },
    `get A a, get B b, get C c -> load 1 a
     set b y                   -> B = y
     resolve 1 x               -> A = x, load 2 c`,
  ),
  'a result cannot return after set and invalidate': story(
    {},
    `get A a                                -> load 1 a
     set a new, resolve 1 old, invalidate a -> A = new, dropped 1
     get B a                                -> load 2 a`,
  ),
  'invalidate forgets a value and loads nothing': story(
    {},
    `set a x, set b y, invalidate a, invalidate c
     get A a, get B b -> load 1 a, B = y`,
  ),
  'invalidate moves callers to a new load': story(
    {},
    `get A a               -> load 1 a
     invalidate a          -> dropped 1, load 2 a
     invalidate a, get B a -> dropped 2, load 3 a
     reject 1 boom
     resolve 3 new         -> A = new, B = new
     resolve 2 old
     get C a               -> C = new`,
  ),
  'the new load goes to the back of the queue': story(
    { concurrency: 1 },
    `get A a, get B b -> load 1 a
     invalidate a     -> dropped 1
     resolve 1 old    -> load 2 b
     resolve 2 y      -> B = y, load 3 a
     resolve 3 new    -> A = new`,
  ),
  'invalidate leaves a queued load in place': story(
    { concurrency: 1 },
    `get A a, get B b, get C c, invalidate b -> load 1 a
     resolve 1 x                             -> A = x, load 2 b
     get D b, resolve 2 y                    -> B = y, D = y, load 3 c`,
  ),
  'moved callers can still leave': story(
    {},
    `get A a s, get B a t, invalidate a -> load 1 a, dropped 1, load 2 a
     abort s                            -> A ! s
     abort t                            -> B ! t, dropped 2`,
  ),
  'close rejects callers and waits for running loads': story(
    { concurrency: 2 },
    `get A a, get B b, get C c -> load 1 a, load 2 b
     close                     -> A ! Error(closed), B ! Error(closed), C ! Error(closed), dropped 1, dropped 2
     reject 1 boom, close
     resolve 2 x               -> closed, closed`,
  ),
  'close waits for loads dropped earlier': story(
    {},
    `get A a, set a x -> load 1 a, A = x, dropped 1
     close
     resolve 1 old    -> closed`,
  ),
  'a closed cache refuses everything': story(
    {},
    `set a x, abort s, close                   -> closed
     set b y, invalidate c, get A a, get B b s -> A ! Error(closed), B ! Error(closed)
     close                                     -> closed`,
  ),
  'a load can get its own key and others': story(
    { concurrency: 1 },
    `on load 1 a: get B a, get C b
     get A a     -> load 1 a
     resolve 1 x -> A = x, B = x, load 2 b`,
  ),
  'a load can set its own key': story(
    {},
    `on load 1 a: set a x
     get A a -> load 1 a, A = x, dropped 1
     resolve 1 old
     get B a -> B = x`,
  ),
  'a load can invalidate its own key': story(
    {},
    `on load 1 a: invalidate a
     get A a                      -> load 1 a, dropped 1, load 2 a
     resolve 1 old, resolve 2 new -> A = new`,
  ),
  'a load can abort its own caller': story(
    {},
    `on load 1 a: abort s
     get A a s -> load 1 a, A ! s, dropped 1`,
  ),
  'a load can close the cache': story(
    {},
    `on load 1 a: close
     get A a     -> load 1 a, A ! Error(closed), dropped 1
     resolve 1 x -> closed`,
  ),
  'a drop listener sees the load gone': story(
    {},
    `on dropped 1: get B a
     get A a s   -> load 1 a
     abort s     -> A ! s, dropped 1, load 2 a
     resolve 2 x -> B = x`,
  ),
  'a drop listener sees the value set': story(
    {},
    `on dropped 1: get B a, set a newer
     get A a   -> load 1 a
     set a new -> A = new, B = new, dropped 1
     get C a   -> C = newer`,
  ),
  'a drop listener sees the replacement started': story(
    {},
    `on dropped 1: get B b, set a x
     get A a      -> load 1 a
     invalidate a -> load 2 a, dropped 1, load 3 b, dropped 2, A = x`,
  ),
  'a drop listener sees every caller rejected by close': story(
    {},
    `on dropped 1: abort s, get C c
     get A a, get B b s -> load 1 a, load 2 b
     close              -> A ! Error(closed), B ! Error(closed), C ! Error(closed), dropped 1, dropped 2`,
  ),
});
