export const printStyle = `
@media print {
  @page { margin: 12mm; }
  :root { --page: #fff; print-color-adjust: exact; }
  body { --gutter: 0px; font-size: 12px; }
  .top nav, .top p a, .skip, .tools, .links, .pager, .on-screen, .copyable button { display: none; }
  details::details-content { content-visibility: visible; }
  summary::after { visibility: hidden; }
  figure, tr, .copyable, .steps > li, .evidence, .flame, .charts > .card, .lines li { break-inside: avoid; }
  summary, .heading, h4, .caption { break-after: avoid; }
  .scroll { overflow: visible; background: none; }
  .finding .body { grid-template: auto 1fr / 1fr 1fr; column-gap: 20px; }
  .finding .figures { grid-area: 1 / 2 / 3; }
  .finding > summary { grid-template-columns: auto 1fr auto 0; }
  .finding > summary .spark { display: none; }
  .charts { grid-template-columns: 1fr 1fr; }
}
`;
