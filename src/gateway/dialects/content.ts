export function objectsIn(list: unknown): Record<string, unknown>[] {
  return [list].flat().filter((entry): entry is Record<string, unknown> => typeof entry === 'object' && entry !== null);
}

/** In both APIs, content is a text or a list of parts. */
export function textIn(content: unknown): string {
  if (typeof content === 'string') return content;
  return objectsIn(content)
    .flatMap(({ text }) => (typeof text === 'string' ? text : []))
    .join('\n');
}
