export const tableStyle = `
/* A shadow shows at each edge that hides more; the card's own colour, which scrolls with the table, covers it at the end. */
.scroll {
  overflow-x: auto;
  background:
    linear-gradient(to right, var(--card) 50%, transparent) left / 48px 100% no-repeat local,
    linear-gradient(to left, var(--card) 50%, transparent) right / 48px 100% no-repeat local,
    linear-gradient(to right, var(--muted), transparent) left / 12px 100% no-repeat,
    linear-gradient(to left, var(--muted), transparent) right / 12px 100% no-repeat,
    var(--card);
}
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: break-word; }
th, td { padding: 8px 10px; text-align: left; }
th:first-child, td:first-child { padding-left: 18px; }
th:last-child, td:last-child { padding-right: 18px; }
thead th { color: var(--muted); font-size: 12px; white-space: nowrap; }
thead a { color: inherit; }
th[aria-sort] { color: var(--text); }
th[aria-sort="ascending"] a::after { content: " ↑"; }
th[aria-sort="descending"] a::after { content: " ↓"; }
tbody tr { border-top: 1px solid var(--border); }
tbody th { min-width: 200px; font-weight: 600; overflow-wrap: anywhere; }
tbody small { display: block; color: var(--muted); font-size: 12px; font-weight: 400; line-height: 1.2; }
td .muted { font-size: 12px; }
.number { text-align: right; white-space: nowrap; }
.number .spark + span { display: inline-block; min-width: 64px; }
.number + .wide, .number + th:not(.number) { padding-left: 28px; }
.summary td { padding-block: 5px; overflow-wrap: anywhere; }
.summary .badge { text-transform: capitalize; }
.nowrap { white-space: nowrap; }
.wide { width: 55%; min-width: 300px; overflow-wrap: anywhere; }
.name { font: 12.5px var(--mono); }
.search { display: flex; gap: 6px; max-width: 100%; }
.search input { width: 260px; min-width: 0; }
@media screen and (max-width: 1180px) {
  .stacked .spark { display: none; }
  .stacked .badge { white-space: normal; }
}
@media screen and (max-width: 1000px) {
  .stacked :is(table, thead, tbody) { display: block; }
  .stacked thead tr { display: flex; flex-wrap: wrap; gap: 0 16px; padding: 0 14px; }
  .stacked thead:not(:has(a)) { display: none; }
  .stacked .wide { width: auto; min-width: 0; }
  .stacked thead tr::before { content: "Sort by"; align-self: center; font-size: 12px; }
  .stacked thead a { color: var(--accent); }
  .stacked tbody tr { display: grid; grid-template-columns: repeat(auto-fill, minmax(92px, 1fr)); gap: 6px 8px; padding: 8px 14px 12px; }
  .stacked tr > :is(th, td):nth-child(n) { padding: 0; text-align: left; white-space: normal; }
  .stacked tbody :is(th, .text, .wide) { grid-column: 1 / -1; white-space: normal; overflow-wrap: anywhere; }
  .stacked tbody th small { display: inline; margin-left: 8px; }
  .stacked td.number[data-title]::before { content: attr(data-title); display: block; color: var(--muted); font-size: 12px; }
}
@media screen and (max-width: 720px) {
  .search, .search input { width: 100%; }
  .summary thead { display: none; }
  .summary :is(table, tbody) { display: block; }
  .summary tbody tr { display: flex; flex-wrap: wrap; gap: 2px 10px; padding: 8px 14px; }
  .summary tbody tr:first-child { border: 0; }
  .summary td:nth-child(n) { padding: 0; }
  .summary td:nth-child(3) { order: 1; width: 100%; }
}
`;
