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
.finding > summary { grid-template-columns: 72px 1fr 96px 150px 10px; }
.finding > summary p { color: var(--muted); font-size: 13px; }
.finding > summary p strong { color: var(--text); font-weight: 400; }
.finding > summary .spark { width: 96px; height: 26px; --accent: var(--tone); }
.finding[open] > summary .spark { visibility: hidden; }
.finding .clock { text-align: right; }
.finding .clock > strong { color: var(--tone); }
.finding .body {
  display: grid; grid-template-columns: 1fr 1fr; gap: 20px 36px; padding: 16px 18px 18px;
  border-top: 1px solid var(--border);
}
.finding .body > div { display: flex; flex-direction: column; gap: 10px; min-width: 0; }
.finding h4 { margin-top: 6px; color: var(--muted); font-size: 11px; letter-spacing: .07em; text-transform: uppercase; }
.finding .more summary { width: fit-content; color: var(--muted); cursor: pointer; }
.finding .more .copyable { margin-top: 8px; }
.finding .more pre { max-height: 300px; overflow: auto; }
.finding .links { display: flex; flex-wrap: wrap; gap: 4px 20px; }
.finding > summary .badge { text-transform: capitalize; }

.reason + .reason { border-top: 1px solid var(--border); }
.reason > summary { grid-template-columns: 150px minmax(110px, auto) 1fr 10px; }
.reason ul { display: grid; gap: 10px; padding: 2px 18px 14px 184px; }
.reason li .muted { font-size: 13px; }

@media (max-width: 860px) {
  .finding > summary, .reason > summary { grid-template-columns: 1fr 10px; padding: 11px 14px; }
  .finding > summary > *, .reason > summary > * { grid-column: 1; }
  .finding > summary .spark { display: none; }
  .finding .clock { grid-row: 1; }
  .finding > summary > :first-child { grid-row: 1; }
  .finding .clock strong + p { display: none; }
  .finding .body { grid-template-columns: 1fr; padding: 14px; }
  .reason ul { padding: 0 14px 14px; }
}
`;
