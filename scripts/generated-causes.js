import { KNOWN_BUGS } from '#src/causes/known-bugs.js';
import { code, table, withSections } from './doc-sections.js';

export async function causesPage() {
  const rows = KNOWN_BUGS.map(
    ({ issue, components, causes, culprit, from, fixedIn, fixedElsewhere, source }) => [
      `[#${issue}](https://github.com/kubernetes/kubernetes/issues/${issue})`,
      components.join(', '),
      (causes.map(code).join(', ') || 'A profile') + (culprit ? ` (${code(culprit)})` : ''),
      from === '1.0.0' ? 'Any' : from,
      fixedElsewhere ?? fixedIn.join(', '),
      source,
    ],
  );
  const head = ['Kubernetes issue', 'In', 'Named by', 'From', 'Fixed in', 'Source of the releases'];
  return [await withSections('docs/causes.md', { 'known-bugs': table(head, rows) })];
}
