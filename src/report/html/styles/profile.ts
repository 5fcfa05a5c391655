export const profileStyle = `
.profiles { grid-column: 1 / -1; display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; }
.profiles table { width: 100%; min-width: 0; }
.profiles td { padding: 5px 12px 5px 0; vertical-align: top; white-space: normal; overflow-wrap: anywhere; }
.profiles td.figure { width: 1%; font-weight: 600; text-align: right; white-space: nowrap; }
.profiles p { margin: 0; font-size: 13px; }
.profiles .downloads { display: flex; flex-wrap: wrap; gap: 2px 16px; }
.flame figcaption { display: flex; flex-wrap: wrap; gap: 0 12px; margin: 6px 0; font-size: 13px; }
.flame > svg { display: block; }
.flame rect { fill: var(--accent-wash); stroke: var(--card); stroke-width: 2; }
.flame .source rect { fill: var(--warning-wash); }
.flame svg svg:hover rect { stroke: var(--accent); }
.flame text { fill: var(--text); font: 12px var(--mono); pointer-events: none; }
.flame .source text { fill: var(--warning); font-weight: 600; }
`;
