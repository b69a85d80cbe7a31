const BATCH = 65536;

/** Joins small pieces of text, so that a stream takes few writes. */
export function* batched(pieces: Iterable<string>, ending = ''): Generator<string> {
  let batch = '';
  for (const piece of pieces) {
    if ((batch += piece + ending).length < BATCH) continue;
    yield batch;
    batch = '';
  }
  yield batch;
}
