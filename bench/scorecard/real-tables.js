import { formatCount, formatDuration } from '#src/text/format.js';
import { median } from '#src/trend/statistics.js';
import { scoreAddedLeaks, scoreBackground, scoreLabelled } from './real.js';
import { heading, percent, row } from './table.js';

const share = (results, test) => percent(results.filter(test).length, results.length);
const withFinding = (results) => results.filter(({ found }) => found.length > 0);

export function printTraces({ every, verbose }) {
  console.log('Public traces. All of them informed the tuning.\n');
  const [labelled, background] = [scoreLabelled(), scoreBackground()];
  printReal(labelled, background);
  compareForms([...labelled, ...background.rows], verbose);
  printAdded(scoreAddedLeaks(Number(every)));
}

function printReal(labelled, { series, days, rows }) {
  const perThousand = (findings) => `${((1000 * findings.length) / days).toFixed(1)} (${findings.length})`;
  const findings = (results) => results.flatMap(({ found }) => found);
  heading('', ...Object.keys(labelled[0].by));
  for (const { name, by } of labelled)
    row(name, ...Object.values(by).map((results) => `${withFinding(results).length} of ${results.length}`));
  for (const { name, by } of rows)
    row(`Findings in 1,000 series-days, ${name}`, ...Object.values(by).map(findings).map(perThousand));
  row(
    'Series with a finding in 1,000 series-days, with a limit',
    ...Object.values(rows[0].by).map(withFinding).map(perThousand),
  );
  const urgent = findings(rows[0].by.kubeleak).filter((finding) => finding.urgent);
  console.log(`\nThe background is ${series} series, and ${formatCount(Math.round(days))} series-days.`);
  console.log(`Of kubeleak's findings with a limit, urgent enough to alert: ${perThousand(urgent)}.`);
}

function compareForms(rows, verbose) {
  const startsOf = ({ found }) => found.map(({ at }) => at).join();
  const pairs = rows.flatMap(({ by, recorded = [] }) =>
    recorded.map((result, index) => [result, by.kubeleak[index]]),
  );
  const differing = pairs.filter(([one, other]) => startsOf(one) !== startsOf(other));
  console.log(
    `Series whose findings differ between a file and a recording: ${differing.length} of ${pairs.length}.\n`,
  );
  // The figures are a measurement. A difference between the forms is a bug.
  if (differing.length > 0) process.exitCode = 1;
  for (const { name, by } of verbose ? rows : [])
    console.error(
      `${name}:`,
      withFinding(by.kubeleak)
        .map(({ id }) => id)
        .join(' '),
    );
}

function printAdded({ doubling, courses, even, uneven, slow }) {
  const rateOf = (leak) => `${100 * leak.share}% of the limit a day`;
  const nameOf = (leak) =>
    `${rateOf(leak)}${leak.limited ? '' : ', no limit known'} (${formatDuration(leak.warning)} ahead)`;
  const inTime =
    ({ warning }) =>
    ({ lead }) =>
      lead >= warning;
  console.log(
    `Semi-synthetic: ${doubling[0].by.kubeleak.length} series double, and ${even[0].by.kubeleak.length} leak until they are killed.\n`,
  );
  heading('Named', ...Object.keys(even[0].by));
  for (const { pattern, by } of doubling)
    row(
      `Doubles in nine days, ${pattern}`,
      ...Object.values(by).map((all) => share(all, ({ named }) => named)),
    );
  for (const leak of even)
    row(nameOf(leak), ...Object.values(leak.by).map((all) => share(all, inTime(leak))));
  console.log();

  heading(
    'kubeleak',
    'Kill called a spike',
    'Median warning',
    'Ended and began again',
    'Kill in the first range',
    'In any range given',
    'In time, unmirrored',
  );
  const cells = (all) => [
    share(all, ({ spike }) => spike),
    formatDuration(median(all.map(({ lead }) => Math.max(0, lead)))),
    share(all, ({ flapped }) => flapped),
    share(
      all.flatMap(({ inRange }) => inRange.slice(0, 1)),
      Boolean,
    ),
    share(
      all.flatMap(({ inRange }) => inRange),
      Boolean,
    ),
  ];
  for (const leak of even.filter(({ limited }) => limited)) {
    const whole = leak.by.kubeleak.filter(({ mirrored }) => !mirrored);
    row(nameOf(leak), ...cells(leak.by.kubeleak), `${whole.filter(inTime(leak)).length} of ${whole.length}`);
  }
  for (const leak of uneven) row(`${rateOf(leak)}, ${leak.pattern}`, ...cells(leak.outcomes), '');
  console.log();

  const followed = `An even leak that (${courses[0].outcomes.length} series)`;
  heading(followed, 'Named', 'Ended and began again', 'Open at the end', 'Median time open past the fix');
  for (const { course, outcomes } of courses) {
    const named = outcomes.filter((outcome) => outcome.named);
    row(
      course,
      percent(named.length, outcomes.length),
      share(named, ({ flapped }) => flapped),
      share(named, ({ isOpen }) => isOpen),
      course.startsWith('is fixed') ? formatDuration(median(named.map(({ pastFix }) => pastFix))) : '',
    );
  }
  console.log();

  heading(`A kubelet that gains (${slow[0].days.length} traces)`, 'Named in a week', 'In four days');
  for (const { name, days: waits } of slow)
    row(name, ...[7, 4].map((most) => share(waits, (wait) => wait <= most)));
  console.log();
}
