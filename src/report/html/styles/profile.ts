export const profileStyle = `
.profiles { grid-column: 1 / -1; display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; }
.finding .profiles { margin-top: 10px; }
.profiles table { width: 100%; min-width: 0; }
.profiles td { padding: 5px 12px 5px 0; vertical-align: top; white-space: normal; overflow-wrap: anywhere; }
.profiles td.figure { width: 1%; padding-left: 0; font-weight: 600; text-align: right; white-space: nowrap; }
.profiles p { margin: 0; font-size: 13px; }
.profiles .downloads { display: flex; flex-wrap: wrap; gap: 6px; }

.flame { --caller: color-mix(in srgb, var(--accent) 20%, var(--card)); --source: color-mix(in srgb, #f59e0b 45%, var(--card)); }
.flame summary { padding: 6px 0; font-size: 13px; cursor: pointer; }
.flame .legend { margin: 0 0 8px; }
.flame .legend :is(.source, .caller)::before { height: 10px; border: 0; background: var(--caller); }
.flame .legend .source::before, .flame .source .bar { background: var(--source); }
.flame > svg { display: block; overflow: visible; }
.flame g { outline: 0; cursor: pointer; }
/* A part of the label that does not fit wraps onto a second line, which is out of sight. */
.flame .bar {
  display: flex; flex-flow: row-reverse wrap; justify-content: left; height: 25px; margin-right: 1px;
  padding: 0 min(5px, 10%); overflow: hidden;
   border-radius: 3px; background: var(--caller); font: 12px/25px var(--mono); white-space: pre;
}
.flame .bar::before { content: ""; height: 25px; }
.flame g:is(:hover, :focus) .bar { box-shadow: inset 0 0 0 2px var(--accent); }
.flame .detail { display: none; pointer-events: none; }
.flame g:focus .detail, .flame svg:not(:focus-within) g:hover .detail { display: block; }
.flame .detail p {
  position: absolute; bottom: 2px; padding: 4px 10px; border-radius: 6px;
  background: var(--text); color: var(--card); font: 12px/1.4 var(--mono);
}
`;
