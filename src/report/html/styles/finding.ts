export const findingStyle = `
.filters { display: flex; flex-wrap: wrap; gap: 6px; margin-bottom: 12px; }
.filters a { padding: 2px 9px; border-radius: 12px; color: var(--muted); font-size: 12px; }
.filters a[aria-current] { border-color: var(--accent); background: var(--accent-wash); color: var(--accent); }
.filters b { margin-left: 3px; color: var(--text); }

.finding > summary, .reason > summary {
  display: grid; align-items: center; gap: 4px 16px; padding: 11px 18px; border-radius: 9px;
  list-style: none; cursor: pointer;
}
.finding > summary::-webkit-details-marker, .reason > summary::-webkit-details-marker { display: none; }
.finding > summary::after, .reason > summary::after {
  content: ""; grid-area: 1 / -2; width: 7px; height: 7px;
  border: solid var(--muted); border-width: 0 1.5px 1.5px 0; rotate: -45deg;
}
.finding[open] > summary::after, .reason[open] > summary::after { rotate: 45deg; }

.finding { margin-top: 8px; }
.finding > summary { grid-template-columns: minmax(78px, auto) 1fr 96px minmax(150px, auto) 10px; }
.finding > summary p { color: var(--muted); font-size: 13px; }
.finding > summary p strong { color: var(--text); font-weight: 400; }
.finding > summary .spark { width: 96px; height: 26px; --accent: var(--tone); }
.finding[open] > summary .spark { visibility: hidden; }
.finding .clock { text-align: right; }
.finding .clock > strong { color: var(--tone); }
.finding .body {
  display: grid; grid-template: auto 1fr / 7fr 5fr; gap: 10px 36px; padding: 16px 18px 18px;
  border-top: 1px solid var(--border);
}
.finding .body > div { display: flex; flex-direction: column; gap: 10px; min-width: 0; }
:is(.finding, .profiles) h4 { margin-top: 6px; color: var(--muted); font-size: 11px; letter-spacing: .07em; text-transform: uppercase; }
.finding .figures { grid-area: 1 / 2 / 3; }
.finding .links { display: flex; flex-wrap: wrap; gap: 8px; margin-top: 4px; }
.finding .links a { max-width: 100%; overflow: hidden; text-overflow: ellipsis; }
.steps { display: grid; grid-template-columns: 100%; gap: 12px; margin: 0; padding-left: 20px; }
.steps ::marker { color: var(--muted); }
.caption { margin: 5px 0 3px; color: var(--muted); font-size: 12px; }
.caption code { font-size: 11.5px; }
.caption.on-node { color: var(--warning); font-weight: 600; }
p:not(.caption) + .copyable { margin-top: 5px; }
.evidence { display: grid; grid-template-columns: fit-content(45%) 1fr; gap: 2px 16px; font-size: 13px; }
.evidence dt { grid-column: 1; color: var(--muted); overflow-wrap: normal; }
.evidence dd { grid-column: 2; }
.finding > summary > span > .badge { text-transform: capitalize; }

.growing li { display: grid; grid-template-columns: 1fr 64px 1fr; align-items: center; gap: 2px 20px; }
.lines li { padding: 8px 18px; }
.lines li + li { border-top: 1px solid var(--border); }

.reason + .reason { border-top: 1px solid var(--border); }
.reason > summary { grid-template-columns: 150px minmax(110px, auto) 1fr 10px; }
.reason ul { display: grid; gap: 10px; padding: 2px 18px 14px 184px; }
.reason li .muted { font-size: 13px; }

@media screen and (max-width: 860px) {
  .finding > summary, .reason > summary { grid-template-columns: 1fr 10px; padding: 11px 14px; }
  .finding > summary > *, .reason > summary > * { grid-column: 1; }
  .finding > summary .spark { display: none; }
  .finding .clock { grid-row: 1; }
  .finding > summary > :first-child { grid-row: 1; }
  .finding .clock strong + p { display: none; }
  .finding .clock { margin-left: 104px; }
  .finding .figures { grid-area: auto; }
  .finding .body { grid-template: none / 100%; padding: 14px; }
  .growing li { grid-template-columns: 1fr; padding: 8px 14px; }
  .growing .spark { display: none; }
  .reason ul { padding: 0 14px 14px; }
}
`;
