// The three fixes between minimist 1.2.7 and 1.2.8.
const edits = [
  's#!/^-/.test(next)#!/^(-|--)[^-]/.test(next)#',
  's#flags.strings.aliases.key.. = true#for (const alias of aliases[key]) flags.strings[alias] = true#',
  "s#/=/.test(next)#next[0] === '='#; s#next.split('=').1.#next.slice(1)#",
];
export const FIX_MINIMIST = `sed -i -f - index.js <<'EOF'\n${edits.join('\n')}\nEOF`;
