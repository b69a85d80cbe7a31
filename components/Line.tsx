import cliTruncate from 'cli-truncate';
import { Box, Transform } from 'ink';
import QuickLRU from 'quick-lru';
import stringWidth from 'string-width';

/** Measuring was a third of a frame's cost, and most rows are the same in the next frame. */
const fitted = new QuickLRU<string, { text: string; width: number }>({ maxSize: 500 });

/**
 * Rows of styled text. Ink keeps every string that it has ever measured, so text that changes
 * is not laid out: it takes the place of a constant, as Ink draws.
 */
export function Lines({ width, lines }: { width: number; lines: string[] }) {
  return (
    <Box width={width} height={lines.length} flexShrink={0}>
      <Transform transform={(_, y) => fit(lines[y] ?? '', width)}>{lines.map(() => '.').join('\n')}</Transform>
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
