// JUnit XML, with a test case for each subject. A finding is a failure, and "cannot tell" is an error.
import type { Outcome } from '../model/outcome.js';
import type { Subject } from '../model/report.js';
import { formatTime } from '../text/format.js';
import { comparisonSentence } from './comparison.js';
import { coveredBy } from './coverage.js';
import { outlookOf, wordFinding } from './finding.js';
import { html as xml, type Html as Xml } from './html/html.js';
import { headline } from './outline.js';
import { subjectName } from './subject.js';

/** In the order in which they decide a case. */
const RESULTS = ['failure', 'error', 'system-out'] as const;

interface Remark {
  result: (typeof RESULTS)[number];
  type: string;
  message: string;
  text?: string;
}

interface Case {
  name: string;
  group: string;
  remarks: Remark[];
}

function groupOf({ namespace, component, series }: Subject): string {
  return namespace ?? component ?? (series === undefined ? 'cluster' : 'series');
}

function casesOf(outcome: Outcome): Case[] {
  const { report, unread, inconclusive } = outcome;
  const cases = new Map<string, Case>();
  const add = (name: string, group: string, remark: Remark): void => {
    if (!cases.get(name)?.remarks.push(remark)) cases.set(name, { name, group, remarks: [remark] });
  };
  const about = (subject: Subject, remark: Remark): void =>
    add(subjectName(subject), groupOf(subject), remark);

  for (const finding of report.findings) {
    const { summary, advice } = wordFinding(finding, report.time);
    const outlook =
      finding.until === undefined ? outlookOf(finding, report.time) : `ended at ${formatTime(finding.until)}`;
    const steps = advice.flatMap(({ text, commands }) => [text, ...commands.map(({ run }) => run)]);
    const message = [finding.cause, outlook].filter(Boolean).join(', ');
    about(finding.subject, {
      result: 'failure',
      type: finding.cause,
      message,
      text: [summary, ...steps].join('\n\n'),
    });
  }
  for (const { name, detail } of unread)
    add(name, 'input', { result: 'error', type: 'unread', message: detail });
  for (const each of outcome.comparison ?? []) {
    const result = each.change === 'worse' ? 'failure' : 'system-out';
    about(each.subject, { result, type: each.change, message: comparisonSentence(each) });
  }
  const wasJudged = new Set(report.judged?.map(({ subject }) => subjectName(subject)));
  for (const { cause, subject, reason, detail } of report.unknown) {
    // No program has every signal, so as for the exit status, lacking one is no error once its memory was judged.
    const lacks = reason === 'no-signal' && wasJudged.has(subjectName(subject));
    about(subject, {
      result: lacks ? 'system-out' : 'error',
      type: reason,
      message: `${cause} was not judged. ${detail}`,
    });
  }
  for (const judged of report.judged ?? [])
    about(judged.subject, { result: 'system-out', type: 'judged', message: coveredBy([judged]) });
  // A report with no case, or with passes alone, would hide that nothing could be told.
  const hasError = [...cases.values()].some((each) => resultOf(each) !== 'system-out');
  if (cases.size === 0 || (inconclusive && !hasError))
    add('all inputs', 'input', {
      result: inconclusive ? 'error' : 'system-out',
      type: 'not-judged',
      message: headline(outcome),
    });
  return [...cases.values()];
}

function resultOf({ remarks }: Case): Remark['result'] {
  return RESULTS.find((result) => remarks.some((remark) => remark.result === result)) ?? 'system-out';
}

/** Readers take one result for a case, so it holds all the remarks of the kind that decides. */
function caseXml(each: Case): Xml {
  const result = resultOf(each);
  const remarks = each.remarks.filter((remark) => remark.result === result);
  const text = remarks.map((remark) => remark.text ?? remark.message).join('\n\n');
  const attributes = xml`type="${remarks[0]?.type}" message="${remarks.map(({ message }) => message).join('; ')}"`;
  const inner =
    result === 'system-out'
      ? xml`<system-out>${text}</system-out>`
      : xml`<${result} ${attributes}>${text}</${result}>`;
  return xml`<testcase classname="kubeleak.${each.group}" name="${each.name}">${inner}</testcase>`;
}

export function toJunit(outcome: Outcome): string {
  const cases = casesOf(outcome);
  const count = (result: Remark['result']): number =>
    cases.filter((each) => resultOf(each) === result).length;
  const counts = xml`name="kubeleak" tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${counts.markup}>`,
    `  <testsuite ${counts.markup}>`,
    ...cases.map((each) => `    ${caseXml(each).markup}`),
    '  </testsuite>',
    '</testsuites>',
  ].join('\n');
}
