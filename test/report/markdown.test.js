import { marked } from 'marked';
import t from '#tap';
import { MiB } from '#src/model/units.js';
import { causes } from '#src/causes/index.js';
import { toMarkdown } from '#src/report/markdown.js';
import { outline } from '#src/report/outline.js';
import { container, leak, outcomeOf, outcomeOfMarkup } from '../support/reports.js';

const markdownOf = (outcome) => toMarkdown(outline(outcome));
const rendered = (outcome) => marked.parse(markdownOf(outcome));
const count = (text, pattern) => text.match(pattern)?.length ?? 0;

t.test('backticks are code, in a summary and in a list', async (t) => {
  const subject = container('cart');
  const page = rendered(
    outcomeOf({
      findings: [leak(subject, { storedWords: { summary: 'It is in `cache.(*T).Add`.', evidence: {} } })],
      unknown: [
        { cause: 'oom-kill', subject, reason: 'no-signal', detail: 'Give `kubectl get pods -o json`.' },
      ],
    }),
  );
  t.match(page, '<code>cache.(*T).Add</code>');
  t.match(page, '<code>kubectl get pods -o json</code>');
  t.notOk(page.includes('`'));
});

t.test('code that holds a fence cannot end its own block', async (t) => {
  t.equal(toMarkdown([{ kind: 'code', language: 'text', lines: ['```'] }]), '````text\n```\n````');
});

t.test('names stay text', async (t) => {
  const page = rendered(outcomeOfMarkup());
  const tags = new Set(page.match(/(?<=<)\w+/g));
  const ours = 'h2 h3 p strong code pre table thead tbody tr th td ul li details summary'.split(' ');
  // A bare address becomes a link to itself, as on GitHub.
  t.strictSame(
    [...tags].filter((tag) => !ours.includes(tag) && tag !== 'a'),
    [],
  );
  t.strictSame(page.match(/<a href=[^>]*>(?!http)/g), null);
  t.equal(count(page, /<details>/g), count(page, /<\/details>/g));
  t.equal(count(page, /<strong>d</g), 0);
});

t.test(
  "a fleet's findings start with a table, fold, and fit the 1 MiB of a GitHub job summary",
  async (t) => {
    const findings = causes.flatMap(({ id }) =>
      Array.from({ length: 200 }, (_, at) => leak(container(`w${at}`), { cause: id })),
    );
    const text = markdownOf(outcomeOf({ findings }));
    t.ok(Buffer.byteLength(text) < MiB / 4, `${Buffer.byteLength(text)} bytes`);
    t.match(marked.parse(text), /^<h2>.*\n<p>.*\n<table>/);
    t.equal(count(text, /<details>/g), 3 * causes.length);
  },
);
