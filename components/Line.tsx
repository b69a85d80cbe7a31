import cliTruncate from 'cli-truncate';
import { Box, Transform } from 'ink';
import stringWidth from 'string-width';

/**
 * One row of styled text. Ink keeps every string that it has ever measured, so text that changes
 * is not laid out: it takes the place of a constant, as Ink draws.
 */
export function Line({ width, children }: { width: number; children: string }) {
  return (
    <Box width={width} height={1} flexShrink={0}>
      <Transform transform={() => fit(children, width)}>.</Transform>
    </Box>
  );
}

export function Lines({ width, lines }: { width: number; lines: string[] }) {
  return lines.map((line, index) => (
    <Line key={index} width={width}>
      {line}
    </Line>
  ));
}

export function fit(text: string, width: number): string {
  return width < 1 ? '' : cliTruncate(text, width);
}

/** `left` and `right` at the two ends of a row. Where they do not both fit, `left` gives way. */
export function spread(
  left: string,
  right: string,
  width: number,
  fill = (count: number) => ' '.repeat(count),
): string {
  const end = fit(right, width);
  const room = width - stringWidth(end);
  const start = fit(left, room);
  return start + fill(Math.max(0, room - stringWidth(start))) + end;
}

export function centre(text: string, width: number): string {
  return ' '.repeat(Math.max(0, Math.floor((width - stringWidth(text)) / 2))) + text;
}
