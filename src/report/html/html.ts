import { printable } from '../../text/escape.js';

/** Markup that is safe to send. Only this module makes it, so plain text can never pass for it. */
class Html {
  constructor(readonly markup: string) {}
}
export type { Html };

export type Content = Html | string | number | false | undefined | readonly Content[];

function render(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (content === false || content === undefined) return '';
  if (typeof content === 'object') return content.map(render).join('');
  // Marks that reorder text are spelled out too, or one name could pose as another.
  return String(content)
    .replace(/[^\n]+/g, printable)
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template that escapes all that is put into it. Attribute values must be quoted. */
export function html(strings: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(
    strings.map((text, index) => text.replace(/\n\s+/g, '\n') + render(values[index])).join(''),
  );
}

/** For markup that is a constant of ours, such as a style. Never for text from elsewhere. */
export function trusted(markup: string): Html {
  return new Html(markup);
}

export function joined(items: Content[], separator: Content): Content {
  return items.map((item, index) => [index > 0 && separator, item]);
}
