const finals = new WeakSet();

export function seal(value) {
  finals.add(value);
  return value;
}

export function has(table, name) {
  return table[name] !== undefined;
}

export function put(table, name, value) {
  table[name] = value;
}

// Returns undefined if a value is in the way.
export function enter(table, names) {
  for (const name of names) {
    if (!has(table, name)) put(table, name, {});
    table = table[name];
    if (typeof table !== 'object' || finals.has(table)) return undefined;
  }
  return table;
}
