import cliTruncate from 'cli-truncate';
import { Box, renderToString, Transform } from 'ink';
import QuickLRU from 'quick-lru';
import type { ReactElement } from 'react';
import stringWidth from 'string-width';

/** Measuring was a third of a frame's cost, and most rows are the same in the next frame. */
const fitted = new QuickLRU<string, { text: string; width: number }>({ maxSize: 500 });

/** Unicode's private-use planes. */
const FIRST_MARK = 0xf0000;
const MARK = /\p{Co}/gu;
/** No screen has more blocks side by side. */
const MAX_ABREAST = 9;
let marked: string[] = [];

/**
 * Ink's time goes by the cell, and it keeps every string that it has measured. So it lays out one mark
 * for each row of a block, and the row's text takes the mark's place afterwards.
 */
export function drawRows(element: ReactElement): string[] {
  marked = [];
  const rows = renderToString(element, { columns: MAX_ABREAST }).split('\n');
  return rows.map((row) => row.replace(MARK, (mark) => marked[mark.codePointAt(0)! - FIRST_MARK]!).trimEnd());
}

/** A block of styled text, this wide. It shows only through `drawRows`. */
export function Lines({ width, lines }: { width: number; lines: string[] }) {
  const mark = (_: string, y: number) =>
    String.fromCodePoint(FIRST_MARK + marked.push(spread(lines[y] ?? '', '', width)) - 1);
  return (
    <Box height={lines.length} flexShrink={0}>
      <Transform transform={mark}>{lines.map(() => '.').join('\n')}</Transform>
    </Box>
  );
}

export function Line({ width, children }: { width: number; children: string }) {
  return <Lines width={width} lines={[children]} />;
}

export function fit(text: string, width: number): string {
  return measure(text, width).text;
}

function measure(whole: string, room: number) {
  const key = `${room} ${whole}`;
  if (!fitted.has(key)) {
    const text = room < 1 ? '' : cliTruncate(whole, room);
    fitted.set(key, { text, width: stringWidth(text) });
  }
  return fitted.get(key)!;
}

/** `left` and `right` at the two ends of a row. Where they do not both fit, `left` gives way. */
export function spread(
  left: string,
  right: string,
  width: number,
  fill = (count: number) => ' '.repeat(count),
): string {
  const end = measure(right, width);
  const start = measure(left, width - end.width);
  return start.text + fill(Math.max(0, width - end.width - start.width)) + end.text;
}

export function centre(text: string, width: number): string {
  return ' '.repeat(Math.max(0, Math.floor((width - stringWidth(text)) / 2))) + text;
}
