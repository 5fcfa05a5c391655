import { formatCount, formatDuration } from '#src/text/format.js';
import { median } from '#src/trend/statistics.js';
import { scoreTraces } from './real.js';
import { heading, percent, row } from './table.js';

const share = (results, test) => percent(results.filter(test).length, results.length);

export function printTraces({ half, verbose }) {
  const onMistake = (what, { id }, found) => verbose && console.error(what, id, JSON.stringify(found));
  const { series, days, leaks, background, labelled, slow } = scoreTraces(half, { onMistake });
  const nameOf = (leak) =>
    `${100 * leak.share}% of the limit a day${leak.limited ? '' : ', no limit known'} (${formatDuration(leak.warning)} ahead)`;
  const perThousand = (count) => `${((1000 * count) / days).toFixed(1)} (${count})`;
  console.log(`Public traces, the ${half} half: ${series} series, ${formatCount(days)} series-days.`);
  console.log(
    `Leaks are added to ${leaks[0].by.kubeleak.length} of them, so those rows are semi-synthetic.\n`,
  );

  heading('', ...Object.keys(labelled));
  for (const leak of leaks)
    row(
      `Named in time: ${nameOf(leak)}`,
      ...Object.values(leak.by).map((all) => share(all, ({ inTime }) => inTime)),
    );
  for (const { name, by } of background)
    row(
      `Findings in 1,000 series-days, ${name}`,
      ...Object.values(by).map(({ length }) => perThousand(length)),
    );
  row(
    'The labelled leak, with no limit',
    ...Object.values(labelled).map((named) => (named ? 'Named' : 'Missed')),
  );
  const urgent = background[0].by.kubeleak.filter((finding) => finding.urgent).length;
  console.log(`\nOf kubeleak's findings with a limit, urgent enough to alert: ${perThousand(urgent)}.\n`);

  heading(
    'kubeleak',
    'Kill called a spike',
    'Median warning',
    'Ended and began again',
    'In time, unmirrored',
  );
  for (const leak of leaks) {
    const all = leak.by.kubeleak;
    const whole = all.filter(({ mirrored }) => !mirrored);
    row(
      nameOf(leak),
      leak.limited ? share(all, ({ spike }) => spike) : '',
      formatDuration(median(all.map(({ lead }) => Math.max(0, lead)))),
      share(all, ({ flapped }) => flapped),
      `${whole.filter(({ inTime }) => inTime).length} of ${whole.length}`,
    );
  }
  console.log();
  heading(`A kubelet that gains (${slow[0].days.length} traces)`, 'Named in a week', 'In four days');
  for (const { name, days: waits } of slow)
    row(name, ...[7, 4].map((most) => share(waits, (wait) => wait <= most)));
  console.log();
}
