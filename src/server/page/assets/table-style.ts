export const tableStyle = `
.scroll { overflow-x: auto; }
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
tbody th { font-weight: 600; white-space: nowrap; }
tbody th small { display: block; color: var(--muted); font-size: 12px; font-weight: 400; line-height: 1.2; }
td .muted { font-size: 12px; }
.number { text-align: right; white-space: nowrap; }
.number .spark + span { display: inline-block; min-width: 64px; }
.number + .wide, .number + th:not(.number) { padding-left: 28px; }
.nowrap { white-space: nowrap; }
.wide { width: 55%; min-width: 300px; overflow-wrap: anywhere; }
.name { font: 12.5px var(--mono); }
.search { display: flex; gap: 6px; margin-left: auto; max-width: 100%; }
.search input { width: 260px; min-width: 0; }
@media (max-width: 720px) {
  .search, .search input { width: 100%; }
}
`;
