// How well the causes do on simulated clusters: the deadlines of the five incidents, and healthy nodes.
import { quantile } from '#src/trend/statistics.js';
import { wordFinding } from '#src/report/finding.js';
import { formatDuration } from '#src/text/format.js';
import { CONTAINER_DAYS, crowdedTrial } from './containers.js';
import { play, score, throughParsers } from './play.js';
import { heading, percent, row } from './table.js';
import { CASES, HEALTHY_DAYS, healthyTrial } from './trials.js';

const verdicts = (findings) =>
  findings
    .map(({ cause, subject }) => `${cause} ${subject.node}`)
    .sort()
    .join();
const RENDERED_EVERY = 25;

export function printSimulated(values) {
  const seeds = (count) => Array.from({ length: count }, (_, index) => Number(values.seed) + index);
  const total = { trials: 0, named: 0, wrong: 0, rendered: 0, differing: 0 };
  console.log(`Simulated: ${values.trials} trials of each case, from seed ${values.seed}.\n`);
  heading('Cause', 'Case', 'Named in time', 'Wrong cause', 'Flapped', 'Median', 'Worst');
  for (const { cause, name, make } of CASES.filter(({ cause }) => (values.only ?? cause) === cause)) {
    const scores = seeds(Number(values.trials)).map((seed, index) => {
      const trial = make(seed);
      const findings = play(trial);
      if (index % RENDERED_EVERY === 0) {
        total.rendered++;
        if (verdicts(play(trial, throughParsers)) !== verdicts(findings)) total.differing++;
      }
      const result = score(cause, trial, findings);
      if (values.verbose && (!result.named || result.wrong.length > 0 || result.flapped))
        console.error(seed, JSON.stringify(result));
      return result;
    });
    const count = (test) => scores.filter(test).length;
    const [named, wrong] = [count((result) => result.named), count((result) => result.wrong.length > 0)];
    const times = scores.map(({ after }) => after).filter(Number.isFinite);
    const worst =
      times.length < scores.length
        ? `never (${scores.length - times.length})`
        : formatDuration(Math.max(...times));
    row(
      `\`${cause}\``,
      name,
      ...[named, wrong, count((result) => result.flapped)].map((n) => percent(n, scores.length)),
      formatDuration(quantile(times, 0.5)),
      worst,
    );
    total.trials += scores.length;
    total.named += named;
    total.wrong += wrong;
  }

  function falseAlarms(make, days, daysPerTrial) {
    let alarms = 0;
    for (const seed of seeds(Math.ceil(Number(days) / daysPerTrial))) {
      for (const finding of play(make(seed))) {
        const { cause, subject, at, since } = finding;
        alarms++;
        console.error(
          `False alarm, seed ${seed}, after ${formatDuration(at)}: ${cause} on ${subject.pod ?? subject.node}: ${wordFinding(finding, since).summary}`,
        );
      }
    }
    return alarms;
  }
  const onNodes = falseAlarms(healthyTrial, values.days, HEALTHY_DAYS);
  const onContainers = falseAlarms(crowdedTrial, values['container-days'], CONTAINER_DAYS);

  console.log(
    `\nNamed in time: ${percent(total.named, total.trials)}. Wrong cause: ${percent(total.wrong, total.trials)}.`,
  );
  console.log(`False alarms in ${values.days} healthy node-days: ${onNodes}.`);
  console.log(`False alarms in ${values['container-days']} healthy container-days: ${onContainers}.`);
  console.log(
    `Trials that differed when rendered as pages and parsed: ${total.differing} of ${total.rendered}.`,
  );
  // The figures are a measurement. A difference between the simulator and the parsers is a bug.
  if (total.differing > 0) process.exitCode = 1;
}
