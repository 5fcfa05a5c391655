import { execFileSync } from 'node:child_process';
import t from '#tap';
import { escapeRegex, printable, shellQuote } from '#src/text/escape.js';
import { formatBytes, formatCount, formatDuration, formatTime, plural } from '#src/text/format.js';

t.test('numbers read as people write them', async (t) => {
  t.same([0, 0.034, 2.56, 999.6, 205992, -1234].map(formatCount), [
    '0',
    '0.034',
    '2.6',
    '1,000',
    '205,992',
    '-1,234',
  ]);
  t.same([0, 1536, 60 * 2 ** 20, -(2 ** 31)].map(formatBytes), ['0 B', '1.5 KiB', '60 MiB', '-2 GiB']);
  t.same([1, 120, 9000, 3 * 86400].map(formatDuration), ['1 second', '2 minutes', '2.5 hours', '3 days']);
  t.equal(plural(2, 'family', 'families'), '2 families');
  t.equal(formatTime(1767603600.9), '2026-01-05T09:00:00Z');
});

t.test('text from a cluster stays text', async (t) => {
  t.equal(printable('a\u001b[2J\nb\u202e'), 'a\\u001b[2J\\nb\\u202e');
  for (const word of ['plain', "it's", '$(echo no)', '`x`; y', 'a b', '*', '']) {
    t.equal(execFileSync('sh', ['-c', `printf %s ${shellQuote(word)}`], { encoding: 'utf8' }), word);
  }
  t.ok(new RegExp(`^${escapeRegex('a.b|(c')}$`).test('a.b|(c'));
  t.notOk(new RegExp(`^${escapeRegex('a.b')}$`).test('axb'));
});
