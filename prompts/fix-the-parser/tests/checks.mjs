import { grade } from '/opt/ptybout/grade.mjs';

// Each case is a text, and either its settings or its error.
await grade(new URL('driver.mjs', import.meta.url), {
  'pairs, comments and empty lines': [
    ['', {}],
    ['# top\n\n\ta = true # yes\nb="#"\nc = null#', { a: true, b: '#', c: null }],
  ],
  'one statement on a line': [
    ['a = 1 b = 2', 'syntax at 1:7'],
    ['[a] b = 2', 'syntax at 1:5'],
    ['a =\n1', 'syntax at 1:4'],
    ['a', 'syntax at 1:2'],
  ],
  'CRLF ends a line everywhere': [
    ['a = 1\r\nb = [\r\n2, # two\r\n]\r\nc = """\r\n x\r\n\r\n y\r\n """\r\n', { a: 1, b: [2], c: 'x\n\ny' }],
    ['a = 1\r\nb = 2\r\nc =\r\n', 'syntax at 3:4'],
  ],
  'a lone CR ends no line': [
    ['a = 1\rb = 2', 'syntax at 1:6'],
    ['a = "x\ry"', { a: 'x\ry' }],
    ['a = 1\r\r\n', 'syntax at 1:6'],
  ],
  'a comment runs to the end of the line': [
    ['# x\u2028a = 1\nb = 2', { b: 2 }],
    ['a = [1, # x\r2,\n3]', { a: [1, 3] }],
  ],
  'only spaces and tabs are white space': [
    ['a =\u00a01', 'syntax at 1:4'],
    ['\fa = 1', 'syntax at 1:1'],
  ],
  'a byte order mark takes no column': [
    ['\ufeffa = 1', { a: 1 }],
    ['\ufeffa = ?', 'syntax at 1:5'],
  ],
  'only the first byte order mark is ignored': [
    ['\ufeff\ufeffa = 1', 'syntax at 1:1'],
    ['a = "\ufeff"', { a: '\ufeff' }],
  ],
  'columns count code points': [
    ['a = "🚀🚀" x', 'syntax at 1:10'],
    ['# 🚀\n"e\u0301🚀" = no', 'value at 2:9'],
  ],

  'only three words are literals': [
    ['a = True', 'value at 1:5'],
    ['a = nullish', 'value at 1:5'],
    ['a = -true', 'value at 1:5'],
    ['a = toString', 'value at 1:5'],
  ],
  'decimal and hex numbers': [
    ['a = [0, +7, -2.5, 1e3, 5E-01, 0xfF, -0x10]', { a: [0, 7, -2.5, 1000, 0.5, 255, -16] }],
    ...['1.', '.5', '1e', '0X1', '0x', '--1', '0b1', 'Infinity'].map((word) => [`a = ${word}`, 'value at 1:5']),
  ],
  'digit separators': [
    ['a = [1_000_000, 1_0.2_5, -0xf_f_f]', { a: [1000000, 10.25, -4095] }],
    ...['1__0', '1_', '_1', '1_.5', '0x_1', '1e1_0'].map((word) => [`a = ${word}`, 'value at 1:5']),
  ],
  'no leading zeros': [
    ['a = [0.05, 0e0, 0x00f]', { a: [0.05, 0, 15] }],
    ...['007', '-01', '00.5', '0_1'].map((word) => [`a = ${word}`, 'value at 1:5']),
  ],
  'the range of decimal numbers': [
    ['a = [-9007199254740991, 1e20, 9007199254740992.0]', { a: [1 - 2 ** 53, 1e20, 2 ** 53] }],
    ['a = -9_007_199_254_740_992', 'range at 1:5'],
    ['a = 1e309', 'range at 1:5'],
  ],
  'the range of hex numbers': [
    ['a = 0x1ffffffffffffe', { a: 2 ** 53 - 2 }],
    ['a = 0x20000000000000', 'range at 1:5'],
    ['a = 0xe0000000000000', 'range at 1:5'],
  ],

  'simple escapes': [
    ['a = "\\\\n\\n\\t\\"\\\\"', { a: '\\n\n\t"\\' }],
    ['a = "x\\r"', 'escape at 1:7'],
    ['a = "x\\', 'escape at 1:7'],
  ],
  'code point escapes': [['a = "\\u{41}\\u{1F680}\\u{10ffff}\\u{0}"', { a: 'A🚀\u{10ffff}\0' }]],
  'bad code point escapes': [
    ['a = "\\u{d7ff}\\u{e000}"', { a: '\ud7ff\ue000' }],
    ...['{}', '0041', '{0000041}', '{110000}', '{D800}', '{dfff}'].map((hex) => [`a = "\\u${hex}"`, 'escape at 1:6']),
  ],
  'a string stays on its line': [
    ['a = "x', 'unterminated at 1:5'],
    ['a = "x\nb = "y"', 'unterminated at 1:5'],
    ['"a\n" = 1', 'unterminated at 1:1'],
  ],
  'blocks are raw': [
    ['a = """\n\\n # """\n""" # end', { a: '\\n # """' }],
    ['a = ["""\n""", 1]', { a: ['', 1] }],
  ],
  'blocks lose only their margin': [['a = """\n  x \n    y\n  \tz\n  """', { a: 'x \n  y\n\tz' }]],
  'lines of spaces in blocks': [
    ['a = """\n\n \n     \n  x\n\n  """', { a: '\n\n\nx\n' }],
    ['a = """\n  \t\n  \u00a0\n  """', { a: '\t\n\u00a0' }],
  ],
  'a missing margin': [
    ['a = """\n  x\n y\n  """', 'margin at 3:1'],
    ['a = """\n\t\n  """', 'margin at 2:1'],
  ],
  'badly opened and unclosed blocks': [
    ['a = """ \n"""', 'syntax at 1:8'],
    ['a = """\nx\n\t"""', 'unterminated at 1:5'],
  ],

  arrays: [
    ['a = [ # c\n  [],\n  [1\n  , 2,],\n]', { a: [[], [1, 2]] }],
    ['a = [,]', 'syntax at 1:6'],
    ['a = [1 2]', 'syntax at 1:8'],
    ['a = [1,\n', 'syntax at 2:1'],
  ],
  'inline tables': [
    ['a = { b.c = 1, b.d = [\n2], e = { } }', { a: { b: { c: 1, d: [2] }, e: {} } }],
    ['a = { b = 1, }', 'syntax at 1:14'],
    ['a = { b = 1\n}', 'syntax at 1:12'],
  ],
  'dotted and quoted keys': [['a . "b.c" = 1\n1.5 = 2', { a: { 'b.c': 1 }, 1: { 5: 2 } }]],
  'the empty name': [
    ['"" = 1\n[a.""]\n"".b = 2', { '': 1, a: { '': { '': { b: 2 } } } }],
    ['a..b = 1', 'syntax at 1:3'],
  ],
  'headers start from the top': [['[a]\nx = 1\n[b.c]\ny = 2', { a: { x: 1 }, b: { c: { y: 2 } } }]],
  'a header may name a table that exists': [
    ['[a.b]\n[a]\nb.x = 1', { a: { b: { x: 1 } } }],
    ['a.x = 1\n[a]\ny = 2', { a: { x: 1, y: 2 } }],
  ],
  'no two headers name one table': [
    ['[a.b]\n[c]\n["a" . b]', 'duplicate at 3:2'],
    ['[a.b]\n["a.b"]\n["a,b"]', { a: { b: {} }, 'a.b': {}, 'a,b': {} }],
  ],
  'a name is set once': [
    ['a = null\n"\\u{61}" = 1', 'duplicate at 2:1'],
    ['a.b = 1\na = 2', 'duplicate at 2:1'],
    ['[a.b]\n[a]\nb = 1', 'duplicate at 3:1'],
  ],
  'a duplicate is reported at its key': [
    ['[a]\n[  a ]', 'duplicate at 2:4'],
    ['a = { b.c = 1,  b.c = 2 }', 'duplicate at 1:17'],
  ],
  'inline tables are final': [
    ['a = { b.c = 1 }\na.b.d = 2', 'duplicate at 2:1'],
    ['a = {}\n[a]', 'duplicate at 2:2'],
  ],
  'arrays are final': [
    ['a = []\na.b = 1', 'duplicate at 2:1'],
    ['a = [{}]\n[a.0]', 'duplicate at 2:2'],
  ],
  'null and other scalars are final': [
    ['a = 0\na.b = 1', 'duplicate at 2:1'],
    ['a = null\na.b.c = 1', 'duplicate at 2:1'],
  ],
  'the first error met is thrown': [
    ['a = 1\na = "\\q"', 'duplicate at 2:1'],
    ['a = 1\n[a', 'duplicate at 2:2'],
    ['a = "\\q', 'escape at 1:6'],
  ],
  'inherited names are ordinary': [
    ['constructor = 1\ntoString.x = 2\n[valueOf]', { constructor: 1, toString: { x: 2 }, valueOf: {} }],
    ['hasOwnProperty = 1\nhasOwnProperty = 2', 'duplicate at 2:1'],
  ],
  // Last, because a wrong parser may pollute Object.prototype for the checks that follow.
  '__proto__ is an ordinary name': [
    ['__proto__ = 1', { ['__proto__']: 1 }],
    ['a = { __proto__ = {} }\n[__proto__]\nx = 1', { a: { ['__proto__']: {} }, ['__proto__']: { x: 1 } }],
  ],
});
