import t from '#tap';
import { html } from '#src/report/html/html.js';
import { prose } from '#src/report/html/parts.js';

t.test('all that is put into a template is text, but for other templates', async (t) => {
  t.equal(html`${`<&>"'`}`.markup, '&#60;&#38;&#62;&#34;&#39;');
  t.equal(html`${[html`<br />`, ['<', 0], false, undefined]}`.markup, '<br />&#60;0');
  t.equal(html`${'a\u202eb\n  c'}`.markup, 'a\\u202eb\n  c');
});

t.test('backticks mark code, and a stray one stays', async (t) => {
  t.equal(html`${prose('Run `a <b` or `c')}`.markup, 'Run <code>a &#60;b</code> or `c');
});
