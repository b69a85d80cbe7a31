const finals = new WeakSet();

export function seal(value) {
  finals.add(value);
  return value;
}

export function has(table, name) {
  return Object.hasOwn(table, name);
}

export function put(table, name, value) {
  const plain = { enumerable: true, writable: true, configurable: true };
  Object.defineProperty(table, name, { ...plain, value });
}

// Returns undefined if a value is in the way.
export function enter(table, names) {
  for (const name of names) {
    if (!has(table, name)) put(table, name, {});
    table = table[name];
    if (!table || typeof table !== 'object' || finals.has(table)) return undefined;
  }
  return table;
}
