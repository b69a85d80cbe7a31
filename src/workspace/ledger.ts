/** Who has added and removed which lines of one file. Lines are counted and not placed, so moving one loses nothing. */
export class Ledger {
  private lines: Map<string, number>;
  /** For each fighter and line, how many it has added (above 0) or removed (below) that still stand. */
  private readonly changes = new Map<string, Map<string, number>>();

  constructor(text: string) {
    this.lines = countLines(text);
  }

  /** Takes the file as `writer` left it, and returns each other fighter's changes that this undid, as `+line` or `-line`. */
  update(writer: string, text: string): Map<string, string[]> {
    const [before, after] = [this.lines, (this.lines = countLines(text))];
    const own = this.changes.get(writer) ?? new Map<string, number>();
    const undone = new Map<string, string[]>();
    this.changes.set(writer, own);

    for (const line of new Set([...before.keys(), ...after.keys()])) {
      let change = (after.get(line) ?? 0) - (before.get(line) ?? 0);
      // A fighter that takes back its own change harms nobody, so its own come first.
      for (const [fighter, changes] of new Map([[writer, own], ...this.changes])) {
        const earlier = changes.get(line) ?? 0;
        if (earlier * change >= 0) continue;
        const cancelled = Math.sign(change) * Math.min(Math.abs(change), Math.abs(earlier));
        changes.set(line, earlier + cancelled);
        change -= cancelled;
        if (fighter === writer) continue;
        const lines = undone.get(fighter) ?? [];
        for (let count = Math.abs(cancelled); count > 0; count--) lines.push(`${earlier > 0 ? '+' : '-'}${line}`);
        undone.set(fighter, lines);
      }
      if (change !== 0) own.set(line, (own.get(line) ?? 0) + change);
    }
    return undone;
  }
}

function countLines(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of text.split('\n').map((raw) => raw.trim())) {
    if (line) counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  return counts;
}
