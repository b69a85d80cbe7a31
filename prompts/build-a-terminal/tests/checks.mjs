import { grade } from '/opt/ptybout/grade.mjs';

const ESC = '\x1b';
const CSI = '\x1b[';
const HUGE = '9'.repeat(400);
const ABCD = 'a\r\nb\r\nc\r\nd';
const REGION = `${ABCD}${CSI}2;3r`;

const byteByByte = (text) => [...Buffer.from(text)].map((byte) => [byte]);

/** One case. `screen` is the expected lines joined by bars, which also gives the number of rows. */
function on(columns, input, screen, [row, column], { scrollback = [], later } = {}) {
  const lines = screen.split('|');
  const writes = Array.isArray(input) ? input : [input];
  return [
    { columns, rows: lines.length, writes, later },
    { lines, cursor: { row, column }, scrollback },
  ];
}

await grade(new URL('driver.mjs', import.meta.url), {
  'text and simple controls': [
    on(6, 'ab\ncd\rx\vy\fz', 'ab|x cd| y|  z', [4, 4]),
    on(6, 'ab\b\b\bx\0\x07', 'xb', [1, 2]),
    on(6, `a${ESC}Db${ESC}Ec`, 'a| b|c', [3, 2]),
  ],
  'only U+0020 is trimmed': [on(6, 'a\u00a0 \r\nb\u3000', 'a\u00a0|b\u3000', [2, 4])],
  'a snapshot does not change': [on(3, 'a\r\nb', 'b', [1, 2], { scrollback: ['a'], later: '\r\nxy' })],

  'input split at every byte': [on(6, byteByByte(`é🚀${ESC}]0;日${ESC}\\${CSI}2;3H本`), 'é🚀|  本', [2, 5])],
  'bad UTF-8': [
    on(6, [[0x61, 0xe6, 0x97], [0x62, 0xff], [0xf0]], 'a\ufffdb\ufffd', [1, 5]),
    on(6, [[0xe6], `${CSI}Cx`], '\ufffd x', [1, 4]),
  ],
  'a byte order mark is printed': [on(6, '\ufeffa', '\ufeffa', [1, 3])],
  'DEL and C1 are ignored everywhere': [on(6, `a\x7f\x9b${CSI}\x852\x7fCb${ESC}Px\x9cy`, 'a  b', [1, 5])],
  'unknown escapes and sequences': [on(9, `a${ESC}(B${ESC}#8${ESC}=${CSI}1;31mb${ESC} [c${ESC}(Pd`, 'abcd', [1, 5])],
  'malformed and private sequences': [
    on(9, `ab${CSI}?2J${CSI}>1D${CSI}1 D${CSI}1:1D${CSI}7?l${CSI}??6hc`, 'abc', [1, 4]),
  ],
  'strings end in different ways': [
    on(9, `a${ESC}]0;x\r\ny\x07b${ESC}Px\x07y${ESC}\\c`, 'abc', [1, 4]),
    on(9, `${ESC}Xx\x18a${ESC}^日\x1ab${ESC}_x${CSI}Cc`, 'ab c', [1, 5]),
  ],
  'controls act inside a sequence': [on(9, `abc${CSI}\r2\nCx${ESC}\bEy`, 'abc|  x|y', [3, 2])],
  'sequences can be abandoned': [
    on(9, `${CSI}2\x18C${CSI}5${CSI}Cx`, 'C x', [1, 4]),
    on(9, `${CSI}2éC${ESC}日D`, 'éC日D', [1, 6]),
  ],
  'default and surplus parameters': [
    on(6, `${CSI};3Ha${CSI}0Bb${CSI}03;0;9fc${CSI}2;9Cd`, '  a|   b|c  d', [3, 5]),
    on(6, `${CSI}4G${CSI}2da${CSI}2D${CSI}Ab`, '  b|   a', [1, 4]),
  ],
  'huge parameters': [
    on(3, `${CSI}${HUGE};4294967297Hx`, '|  x', [2, 3]),
    ...[...'@PX'].map((final) => on(3, `abc${CSI}2G${CSI}${HUGE}${final}`, 'a', [1, 2])),
    ...[...'LMT'].map((final) => on(3, `${REGION}${CSI}2H${CSI}2000000000${final}`, 'a|||d', [2, 1])),
  ],

  'a full line parks the cursor': [
    on(3, 'abc\r\ndef', 'abc|def', [2, 3]),
    on(3, 'abcdefg', 'def|g', [2, 2], { scrollback: ['abc'] }),
  ],
  'commands that unpark': [
    on(3, 'abc\bx', 'axc|', [1, 3]),
    on(3, 'abc\nx', 'abc|  x', [2, 3]),
    ...[...'ACKJX@Pd'].map((final) => on(3, `abc${CSI}${final}x`, 'abx|', [1, 3])),
  ],
  'commands that leave the cursor parked': [
    ...['m', 'g', '3J', '4l', '?7h'].map((tail) => on(3, `abc${CSI}${tail}x`, 'abc|x', [2, 2])),
    on(3, `abc\t${ESC}H${ESC}7x`, 'abc|x', [2, 2]),
    on(3, `abc${CSI}Tx`, '|xbc', [2, 2]),
  ],
  'doing nothing does not unpark': [
    ...['3K', '4J', '2;2r', '?1049l'].map((tail) => on(3, `abc${CSI}${tail}x`, 'abc|x', [2, 2])),
    on(3, `${CSI}2;3rabc${CSI}Lx`, 'abc|x|', [2, 2]),
  ],
  'autowrap off': [on(3, `${CSI}?7labcde`, 'abe|', [1, 3]), on(3, `${CSI}?7labcd${CSI}?7he`, 'abd|e', [2, 2])],
  'tab stops': [
    on(20, 'a\tb\t\tc', 'a       b          c', [1, 20]),
    on(12, `abcd${ESC}H${CSI}9G${CSI}g${CSI}2g\r\tx\ty`, 'abcdx      y', [1, 12]),
    on(12, `${CSI}3g\t`, '', [1, 12]),
  ],

  'a wide character wraps whole': [
    on(4, 'ab日', 'ab日|', [1, 4]),
    on(4, `abcd${CSI}4G日`, 'abcd|日', [2, 3]),
    on(4, `ab日${CSI}4G本`, 'ab日|本', [2, 3]),
  ],
  'a wide character without autowrap': [
    on(4, `${CSI}?7labc日`, 'abc', [1, 4]),
    on(4, `${CSI}?7lab日本\u0301`, 'ab日\u0301', [1, 4]),
    on(4, `${CSI}?7lab日x`, 'ab x', [1, 4]),
  ],
  'overwriting half of a wide character': [
    on(6, `日本${CSI}2Gx`, ' x本', [1, 3]),
    on(6, `日本x${CSI}2G語`, ' 語 x', [1, 4]),
  ],
  'erasing half of a wide character': [
    on(6, `a日b${CSI}3G${CSI}K`, 'a', [1, 3]),
    on(6, `a日b${CSI}2G${CSI}1K`, '   b', [1, 2]),
    on(6, `日本x${CSI}2G${CSI}2X`, '    x', [1, 2]),
  ],
  'inserting among wide characters': [
    on(6, `日x${CSI}2G${CSI}@`, '   x', [1, 2]),
    on(4, `ab日\r${CSI}@`, ' ab', [1, 1]),
  ],
  'removing among wide characters': [
    on(6, `日本x${CSI}2G${CSI}2P`, '  x', [1, 2]),
    on(6, `日本x\r${CSI}P`, ' 本x', [1, 1]),
  ],
  'marks join the cell before': [
    on(6, `e\u0301\u0323日\u0301${CSI}C\u0302`, 'e\u0301\u0323日\u0301 \u0302', [1, 5]),
    on(6, 'a\r\u0301', 'a', [1, 1]),
    on(6, '日\b\u0301', '日\u0301', [1, 2]),
  ],
  'marks in the last column': [
    on(3, 'abc\u0301d', 'abc\u0301|d', [2, 2]),
    on(3, `abc${CSI}3G\u0301`, 'ab\u0301c', [1, 3]),
  ],
  'marks stay with their cell': [on(6, `a\u0301b\u0302\r${CSI}@${CSI}Cx`, ' xb\u0302', [1, 3])],
  'insert mode': [
    on(5, `abcd\r${CSI}4h日\u0301${CSI}4lx`, '日\u0301xbc', [1, 4]),
    on(3, `\nde${CSI}H${CSI}4habcx`, 'abc|xde', [2, 2]),
    on(4, `a日b${CSI}3G${CSI}4hx`, 'a x', [1, 4]),
  ],

  'erasing lines and screens': [
    on(3, `abcdefghi${CSI}2;2H${CSI}J`, 'abc|d|', [2, 2]),
    on(3, `abcdefghi${CSI}2;2H${CSI}1J`, '|  f|ghi', [2, 2]),
    on(3, `abcdefghi${CSI}2;2H${CSI}2K`, 'abc||ghi', [2, 2]),
    on(3, `${REGION}${CSI}2J`, '|||', [1, 1]),
  ],
  'erasing the scrollback': [
    on(3, `${ABCD}${CSI}2J`, '|', [2, 2], { scrollback: ['a', 'b'] }),
    on(3, `${ABCD}${CSI}3J`, 'c|d', [2, 2]),
  ],
  'setting the region': [
    on(3, `${ABCD}${CSI}3;99r${CSI}S`, 'a|b|d|', [1, 1]),
    on(3, `${ABCD}${CSI}4;99r`, 'a|b|c|d', [4, 2]),
    on(3, `${REGION}${CSI}r${CSI}T`, '|a|b|c', [1, 1]),
  ],
  'feeds scroll only the region': [
    on(3, `${REGION}${CSI}3Hwxyz`, 'a|wxy|z|d', [3, 2]),
    on(3, `${REGION}${CSI}2;2H${ESC}M`, 'a||b|d', [2, 2]),
  ],
  'feeds outside the region': [
    on(3, `${REGION}${ESC}M${CSI}4H\n`, 'a|b|c|d', [4, 1]),
    on(3, `${REGION}${CSI}4Hwxyz`, 'a|b|c|zxy', [4, 2]),
  ],
  'what joins the scrollback': [
    on(3, `${ABCD}${CSI}1;2r${CSI}9S`, '||c|d', [1, 1], { scrollback: ['a', 'b'] }),
    on(3, `${ABCD}${CSI}H${CSI}M`, 'b|c|d|', [1, 1]),
  ],
  'moves stop at the region': [
    on(3, `${CSI}2;3r${CSI}9Ba${CSI}9Ab`, '| b|a|', [2, 3]),
    on(3, `${CSI}2;3r${CSI}4H${CSI}9Aa`, '|a||', [2, 2]),
    on(3, `${CSI}3;4r${CSI}2H${CSI}9Aa${CSI}5H${CSI}9Bb`, 'a|||||b', [6, 2]),
  ],
  'inserting and removing rows': [
    on(3, `${REGION}${CSI}2;2H${CSI}L`, 'a||b|d', [2, 1]),
    on(3, `${REGION}${CSI}2;2H${CSI}M`, 'a|c||d', [2, 1]),
    on(3, `${REGION}${CSI}4;2H${CSI}M`, 'a|b|c|d', [4, 2]),
  ],
  'origin mode': [
    on(3, `${CSI}2;3r${CSI}?6ha${CSI}9;2Hb${CSI}dc${CSI}?6l`, '|a c| b|', [1, 1]),
    on(3, `${CSI}?6h${CSI}3;4r`, '|||', [3, 1]),
  ],
  'several modes at once': [
    on(3, `${CSI}2;3r${CSI}?25;6;7l${CSI}?1;6habcd`, '|abd|', [2, 3]),
    on(3, `ab\r${CSI}?4h${CSI}7lxyzw`, 'xyz|w', [2, 2]),
    on(3, `ab${CSI}?6;1049h${CSI}?1049l`, 'ab|', [1, 1]),
  ],
  'saving the cursor': [
    on(3, `abc${ESC}7${CSI}H${ESC}8x${ESC}8`, 'abc|x', [1, 3]),
    on(3, `abc${ESC}7\r${CSI}?7l${ESC}8x`, 'abx|', [1, 3]),
    on(3, `${CSI}2;3r${CSI}?6h${ESC}8a${CSI}Hb`, 'b||', [1, 2]),
  ],
  'restoring origin mode': [on(3, `${CSI}?6h${ESC}7${CSI}?6l${CSI}3;4r${ESC}8a${CSI}Hb`, 'a||b|', [3, 2])],
  'the alternate screen': [
    on(3, `a${CSI}?1049hb`, ' b|', [1, 3]),
    on(3, `abc${CSI}?1049h${ABCD}${CSI}?1049lx`, 'abc|x', [2, 2]),
    on(3, `${CSI}?1049ha${CSI}?1049l${CSI}?1049h`, '|', [1, 1]),
  ],
  'switching to the screen already shown': [
    on(4, `a${CSI}?1049hb${CSI}?1049hc`, ' bc', [1, 4]),
    on(4, `a${CSI}?1049hb${CSI}?1049h${CSI}?1049lc${CSI}?1049l`, 'ac', [1, 3]),
  ],
  'each screen has its own saved cursor': [
    on(4, `a${CSI}?1049hbc${ESC}7${CSI}?1049lx${ESC}8`, 'ax', [1, 2]),
    on(4, `a${CSI}?1049hb${ESC}7${CSI}?1049l${CSI}?1049h${ESC}8`, '', [1, 1]),
  ],
  'a reset keeps only the scrollback': [
    on(3, `a\r\nb${ESC}7${CSI}?1049;7h${ESC}c${ESC}8x\n`, '', [1, 2], { scrollback: ['a', 'x'] }),
    on(10, `${REGION}${CSI}3g${CSI}4h${CSI}?7l${ESC}c\tabc\rd${CSI}9B`, '        ab|d||', [4, 2]),
  ],
});
