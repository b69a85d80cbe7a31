// Draws an emulator's screen as an SVG picture.
const [CELL_WIDTH, CELL_HEIGHT, MARGIN] = [9, 19, 12];
const [FOREGROUND, BACKGROUND] = ['#d8dee9', '#14171f'];
const BASE =
  '1b1e27 f2777a 8fd694 f0c674 7aa6f7 d497f0 6fd3e0 d8dee9 6b7385 f2777a 8fd694 f0c674 7aa6f7 d497f0 6fd3e0 ffffff';

const hex = (...parts) => `#${parts.map((part) => part.toString(16).padStart(2, '0')).join('')}`;

function colour(value, isRgb) {
  if (isRgb) return hex(value >> 16, (value >> 8) & 255, value & 255);
  if (value < 16) return `#${BASE.split(' ')[value]}`;
  if (value >= 232) return hex(...Array(3).fill(8 + (value - 232) * 10));
  return hex(...[36, 6, 1].map((unit) => Math.floor((value - 16) / unit) % 6).map((step) => step && 55 + step * 40));
}

function styleOf(cell) {
  const colours = [
    cell.isFgDefault() ? FOREGROUND : colour(cell.getFgColor(), cell.isFgRGB()),
    cell.isBgDefault() ? BACKGROUND : colour(cell.getBgColor(), cell.isBgRGB()),
  ];
  const [fill, back] = cell.isInverse() ? colours.reverse() : colours;
  return {
    back,
    text: `fill="${fill}"${cell.isBold() ? ' font-weight="bold"' : ''}${cell.isDim() ? ' opacity=".6"' : ''}`,
  };
}

function drawRow(line, y) {
  const runs = [];
  for (let x = 0; x < line.length; x++) {
    const cell = line.getCell(x);
    const style = styleOf(cell);
    if (runs.at(-1)?.text !== style.text || runs.at(-1).back !== style.back) runs.push({ ...style, x, cells: [] });
    runs.at(-1).cells.push({ x, char: [...cell.getChars().trim()][0] });
  }
  return runs.map(({ back, text, x, cells }) => {
    const box = `x="${x * CELL_WIDTH}" y="${y * CELL_HEIGHT}" width="${cells.length * CELL_WIDTH}" height="${CELL_HEIGHT}"`;
    const inked = cells.filter(({ char }) => char);
    const chars = inked.map(({ char }) => char.replace(/[&<]/, (unsafe) => `&#${unsafe.charCodeAt(0)};`)).join('');
    const place = `x="${inked.map((cell) => cell.x * CELL_WIDTH).join(' ')}" y="${y * CELL_HEIGHT + 15}"`;
    return (
      (back === BACKGROUND ? '' : `<rect ${box} fill="${back}"/>`) + (chars && `<text ${place} ${text}>${chars}</text>`)
    );
  });
}

export function toSvg(xterm) {
  const buffer = xterm.buffer.active;
  const [width, height] = [xterm.cols * CELL_WIDTH + 2 * MARGIN, xterm.rows * CELL_HEIGHT + 2 * MARGIN];
  const rows = Array.from({ length: xterm.rows }, (_, y) => drawRow(buffer.getLine(buffer.baseY + y), y).join(''));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">`,
    `<rect width="100%" height="100%" rx="8" fill="${BACKGROUND}"/>`,
    `<g transform="translate(${MARGIN} ${MARGIN})" font-family="JetBrains Mono, DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="15">`,
    ...rows,
    '</g></svg>\n',
  ].join('\n');
}
