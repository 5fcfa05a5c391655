export const pageStyle = `
* { box-sizing: border-box; }
html { overflow-anchor: none; }
body {
  --gutter: max(16px, calc((100% - 1200px) / 2));
  margin: 0; background: var(--page); color: var(--text); overflow-wrap: anywhere;
  font: 14px/1.5 -apple-system, "Segoe UI", Roboto, "Helvetica Neue", "Liberation Sans", sans-serif;
}
h1, h2, h3, h4, p, ul, dl, dd, figure, pre { margin: 0; padding: 0; }
ul { list-style: none; }
h1 { font-size: 26px; line-height: 1.25; letter-spacing: -.015em; }
h1 a { color: inherit; }
h2 { font-size: 18px; letter-spacing: -.01em; }
h3 { font-size: 15px; }
a { color: var(--accent); text-decoration: none; }
a:hover, main p a:not(.button) { text-decoration: underline; text-underline-offset: 2px; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
code { font: 12.5px/1.55 var(--mono); }
:not(pre) > code { padding: 1px 4px; border-radius: 4px; background: var(--unknown-wash); }
.muted, .heading p, .lead, footer { color: var(--muted); }

.top {
  display: flex; flex-wrap: wrap; align-items: center; gap: 6px 32px; padding: 12px var(--gutter);
  background: var(--card); border-bottom: 1px solid var(--border);
}
.top nav { display: flex; flex-wrap: wrap; gap: 4px 20px; }
.top nav a, .top p { color: var(--muted); }
.top p { margin-left: auto; }
.top p a { margin-left: 8px; }
.brand { display: flex; align-items: center; gap: 7px; color: var(--text); font-size: 17px; font-weight: 700; }
.brand svg { width: 22px; height: 22px; }
.saved .top { padding-block: 12px; }
.saved h1 { padding-left: 14px; border-left: 4px solid var(--tone, var(--accent)); font-size: clamp(18px, 2vw, 22px); }
.saved main > * + * { margin-top: 12px; }
.saved main > h2 { margin-top: 30px; }
.banner { padding: 7px var(--gutter); background: var(--accent-wash); font-size: 13px; }
#offline { position: fixed; inset: auto 0 0; z-index: 1; background: var(--wash); color: var(--tone); font-weight: 600; }
#offline:empty { padding: 0; }
.skip { position: absolute; top: -60px; left: 8px; }
.skip:focus { top: 8px; }
main { padding: 26px var(--gutter) 0; }
footer { padding: 32px var(--gutter); font-size: 12px; }
section { margin-top: 30px; scroll-margin-top: 12px; }
.lead { margin-top: 4px; font-size: 15px; }
.heading { display: flex; flex-wrap: wrap; align-items: baseline; gap: 6px 14px; margin-bottom: 10px; }
.hero > :first-child { flex: 1 1 480px; }
.tools { display: flex; flex-wrap: wrap; align-items: center; gap: 10px 16px; margin-top: 18px; }
.tools + section { margin-top: 22px; }
.filter { display: flex; align-items: center; gap: 12px; padding: 2px 2px 2px 12px; }
.filter .button { text-decoration: none; }
.hero { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 16px 40px; }

.card { background: var(--card); border: 1px solid var(--border); border-radius: 10px; }
.notice { padding: 7px 10px; border-radius: 7px; background: var(--wash); }
main > .notice { margin-top: 18px; }
.notice + :is(.card, .notice) { margin-top: 10px; }
.padded { padding: 14px 18px; }
main > .verdict { padding: 11px 14px; font-size: 15px; }
h2.container { margin: 18px 0 -12px; font-size: 15px; }
.empty { padding: 20px; color: var(--muted); }
.badge {
  display: inline-block; padding: 1px 9px; border-radius: 10px; background: var(--wash); color: var(--tone);
  font-size: 12px; font-weight: 600; white-space: nowrap;
}
.facts { display: flex; flex-wrap: wrap; gap: 10px 30px; }
.facts dt { color: var(--muted); font-size: 12px; }
.facts dd { font-weight: 600; }
.hero .facts dd { font-size: 20px; line-height: 1.3; }
button, .button, input {
  padding: 5px 12px; border: 1px solid var(--border); border-radius: 7px;
  background: var(--card); color: var(--text); font: inherit; white-space: nowrap;
}
button { cursor: pointer; }
button:hover, .button:hover { border-color: var(--accent); text-decoration: none; }
.pager { display: flex; align-items: center; justify-content: end; gap: 8px; margin-top: 10px; }
.pager span { margin-right: 6px; color: var(--muted); }
.copyable {
  display: flex; align-items: start; border: 1px solid var(--border); border-radius: 7px; background: var(--inset);
}
.copyable pre { flex: 1; min-width: 0; padding: 7px 10px; white-space: pre-wrap; line-height: 1.4; }
html:not(.scripted) .copyable button { display: none; }
.copyable span { display: inline-block; }
.copyable button { margin: 5px; padding: 2px 0; width: 62px; font-size: 12px; }

.runbook { max-width: 900px; margin: auto; padding: clamp(16px, 4vw, 36px); }
.runbook .notice { margin-top: 12px; }
.runbook section { grid-template-columns: 100%; display: grid; gap: 10px; margin-top: 26px; font-size: 15px; }

@media screen and (max-width: 720px) {
  h1 { font-size: 22px; }
  .top nav { order: 1; width: 100%; justify-content: space-between; gap: 0 6px; font-size: 13px; }
  .top { gap: 0 16px; padding-block: 0; }
}
@media screen and (max-width: 720px), (pointer: coarse) {
  button, .button, input, .top a, thead a, tbody th a, .filters a {
    display: inline-flex; align-items: center; min-height: 44px;
  }
  button, .button { justify-content: center; }
  input { font-size: 16px; }
}
`;
