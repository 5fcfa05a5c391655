import type { Outcome } from '../model/outcome.js';
import type { Finding } from '../model/report.js';
import type { Settings } from '../model/settings.js';
import { type CheckRun, startCheck } from '../monitor/check-run.js';
import { withComparison } from '../monitor/two-pages.js';
import { commonNode, type Dump, idOfPage, observationsOf } from '../sources/files/dumps.js';
import { pairPages } from '../sources/files/page-pairs.js';
import { describeProfiles } from '../sources/files/profiles.js';
import { plural } from '../text/format.js';
import { ingestProfiles } from './profiles.js';

const NAMED_FILES = 6;

/** The name of a file is no node's, so a command that would use it gets a placeholder to fill in. */
function withPlaceholder(finding: Finding, files: string[]): Finding {
  return files.includes(finding.subject.node ?? '') ? { ...finding, nodeUnknown: true } : finding;
}

/** Judges saved responses together, as one moment of one cluster. A profile may go to one of the `recorded` runs instead. */
export function checkDumps(
  dumps: Dump[],
  settings: Settings,
  time: number,
  recorded: CheckRun[] = [],
): Outcome {
  const { pairs, latest } = pairPages(dumps);
  const node = commonNode(latest, settings.cluster.nodes);
  const responses = latest.filter((dump) => !('profile' in dump));
  const profiles = dumps.filter((dump) => 'profile' in dump);
  // Whoever saved a pod list wants to hear of every kill in it, however old.
  const run = startCheck(settings, -Infinity);
  if (responses.length > 0) observationsOf(responses, node, time).forEach(run.ingest);
  ingestProfiles(profiles, { saved: run, node, recorded }, time);
  const files = dumps.map(({ name }) => name);
  const outcome = run.conclude(files.length > NAMED_FILES ? [plural(files.length, 'file')] : files, time);
  const report = pairs.reduce(
    (alone, [first, last]) =>
      withComparison(alone, { id: idOfPage(last, node), before: first.page, after: last.page }, settings),
    outcome.report,
  );
  const findings = report.findings.map((finding) => withPlaceholder(finding, files));
  const { unread, goroutineDumps } = describeProfiles(profiles);
  return {
    ...outcome,
    report: { ...report, findings },
    unread: [...(responses.length > 0 ? outcome.unread : []), ...unread],
    goroutineDumps,
    timeless: true,
  };
}
