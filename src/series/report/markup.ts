import { clean } from '../../model/format.ts';

/** Text that is already HTML. */
export class Markup {
  constructor(readonly source: string) {}
}

type Part = Markup | string | number | Part[];

/** A template in which every value is text, unless another such template made it. */
export function markup(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(String.raw({ raw: literals }, ...parts.map(render)));
}

function render(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (Array.isArray(part)) return part.map(render).join('\n');
  return clean(String(part)).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}
