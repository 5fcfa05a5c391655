import { readFileSync } from 'node:fs';
import t from '#tap';
import { loadText, refusal } from './support.js';

const page = readFileSync(new URL('../../docs/configuration.md', import.meta.url), 'utf8');
const block = (language) => page.split(`\`\`\`${language}\n`)[1].split('\n```')[0];

t.test("the manual's example loads, and its error message is a real one", async (t) => {
  t.hasStrict(await loadText(block('yaml')), {
    interval: 60,
    causes: { 'heap-leak': { options: { minGrowth: 2 ** 28 } } },
  });
  t.equal(await refusal(loadText('\n\nauth:\n  ca_file: ca.crt')), block('text'));
});
