export const chartStyle = `
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 270px), 1fr)); gap: 10px; }
.charts .card { padding: 12px 14px 8px; }
.replicas { grid-template-columns: repeat(auto-fit, minmax(min(100%, 360px), 1fr)); }
.replicas .chart > svg { flex-basis: 130px; }
.replicas .card > p { margin: 4px 0 8px; font-size: 13px; }
.chart { display: flex; flex-direction: column; }
.chart figcaption { display: flex; justify-content: space-between; gap: 12px; font-size: 13px; }
.chart figcaption span { color: var(--muted); font-weight: 400; }
.chart figcaption strong { white-space: nowrap; }
.chart > svg { flex: 1 0 104px; width: calc(100% - 72px); height: 0; margin: 14px 14px 26px 58px; }
.finding .chart:only-of-type > svg { flex-basis: 180px; }
.chart svg, .spark { overflow: visible; }
.chart text { fill: var(--muted); font-size: 11px; }
.chart .value { text-anchor: end; dominant-baseline: central; }
.chart .time { text-anchor: middle; }
.chart text.kill { fill: var(--critical); font-size: 22px; text-anchor: middle; dominant-baseline: central; }
.chart circle { fill: var(--accent); }
path.line {
  fill: none; stroke: var(--accent); stroke-width: 1.6; stroke-linecap: round; stroke-linejoin: round;
  vector-effect: non-scaling-stroke;
}
path.faint { opacity: .35; }
path.area { fill: var(--accent); opacity: .1; }
path.range { fill: var(--critical); opacity: .13; }
rect.hang { fill: color-mix(in srgb, var(--critical) 35%, var(--card)); }
rect.silent { fill: var(--muted); opacity: .16; }
line.grid { stroke: var(--grid); shape-rendering: crispEdges; }
line.since { stroke: var(--muted); stroke-dasharray: 1 3; }
line.ceiling { stroke: var(--critical); }
line.projection { stroke: var(--critical); stroke-width: 1.6; stroke-dasharray: 5 4; }
.legend { display: flex; flex-wrap: wrap; gap: 0 16px; margin-left: 58px; color: var(--muted); font-size: 12px; }
.legend li::before {
  content: ""; display: inline-block; width: 16px; margin-right: 6px; vertical-align: middle;
  border-top: 2px solid var(--critical);
}
.legend .projection::before { border-top-style: dashed; }
.legend .kill::before { content: "×"; width: auto; border: 0; color: var(--critical); font-size: 16px; line-height: 1; }
.legend .silent::before { height: 10px; border: 0; background: var(--muted); opacity: .3; }
.legend :is(.range, .hang)::before { height: 10px; border: 0; background: var(--critical); opacity: .2; }
.legend .hang::before { opacity: .35; }
.legend .note::before { content: none; }
.legend .since::before { width: 0; height: 12px; border: 0; border-left: 2px dotted var(--muted); }
.spark { width: 64px; height: 18px; vertical-align: middle; }
.spark .line { stroke-width: 1.3; }
`;
