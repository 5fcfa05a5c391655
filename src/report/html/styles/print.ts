export const printStyle = `
@media print {
  @page { margin: 12mm; }
  :root { --page: #fff; print-color-adjust: exact; }
  body { --gutter: 0px; zoom: .72; }
  .top nav, .top p a, .skip, .tools, .links, .pager, .on-screen, .copyable button { display: none; }
  details::details-content { content-visibility: visible; }
  summary::after { visibility: hidden; }
  .finding, figure, tr, .copyable, .steps > li, .evidence, .flame, .charts > .card, .lines li { break-inside: avoid; }
  summary, .heading, h4, .caption { break-after: avoid; }
  .scroll { overflow: visible; background: none; }
}
`;
