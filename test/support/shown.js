// Compares the output that a page of the manual shows with what kubeleak prints.
import { textOf } from './manual.js';

/** A figure may be this share off, since real programs vary from run to run. */
const TOLERANCE = 0.25;
/** A number that stands alone or before a unit. One in a name, a version or a `file:line` must be exact. */
const FIGURE = /(?<=^|[ (+-])(?<!\w-)\d+(?:,\d{3})*(?:\.\d+)?(?=$|[ %)]|[KMG]iB|[hms]\b|[,.;](?: |$))/g;
const TIME = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d/g;

/** The code blocks of a page that are in `language`. */
export const blocksOf = (page, language) =>
  Array.from(textOf(page).matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs')), ([, text]) => text);

/** The blocks of a page that start with a prompt: `{command, shown}`. */
export const sessionsOf = (page) =>
  blocksOf(page, 'text').flatMap((block) => {
    const [, command, shown] = /^\$ (.*?)\n(.*)/s.exec(block) ?? [];
    return command ? [{ command, shown }] : [];
  });

/** The words of a text, whatever its wrapping, times and chart, with `#` for each figure. */
function split(text) {
  const plain = text
    .replace(TIME, 'TIME')
    .replace(/[▁-█]+/g, '█')
    .replace(/\s+/g, ' ')
    .trim();
  const figures = Array.from(plain.matchAll(FIGURE), ([figure]) => Number(figure.replaceAll(',', '')));
  return { words: plain.replace(FIGURE, '\0'), figures };
}

/** The first part of `shown` that `printed` lacks, if any. In `shown`, `…` stands for what is cut. */
export function firstMismatch(shown, printed) {
  const actual = split(printed);
  let from = 0;
  return shown.split('…').find((part) => {
    const { words, figures } = split(part);
    const at = actual.words.indexOf(words, from);
    if (at < 0) return true;
    from = at + words.length;
    const skipped = actual.words.slice(0, at).split('\0').length - 1;
    return figures.some(
      (figure, index) => Math.abs(actual.figures[skipped + index] - figure) > TOLERANCE * figure,
    );
  });
}

export function assertShown(t, shown, printed, message) {
  t.equal(firstMismatch(shown, printed), undefined, message, { printed });
}
