// A file that had a finding never passes once it is cut, unless what is left is a whole file of its kind.
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { stringify } from 'yaml';
import t from '#tap';
import { UserError } from '#src/model/errors.js';
import { checkFiles } from '../support/check.js';
import { deadPod, journal, KERNEL } from '../support/deaths.js';
import { iso, LOGS, samples } from '../support/memory-logs.js';
import { pageWith } from '../support/pages.js';
import { groupedDump, protobuf } from '../support/profiles.js';
import { asCsv, asRangeReply, asRecording } from '../support/series-forms.js';

const SAMPLES = samples();
const POINTS = SAMPLES.map(({ time, leak }) => [time, leak]);
const healthyPod = (name) => deadPod({ name, ended: { reason: 'Completed', exitCode: 0 } });
// In kubectl's order of fields, with the death last.
const PODS = { apiVersion: 'v1', items: [healthyPod('web-0'), healthyPod('web-1'), deadPod()], kind: 'List' };
const promtool = (name, key) =>
  `${name} =>\n${SAMPLES.map((sample) => `${sample[key]} @[${sample.time}]\n`).join('')}`;
const DESCRIBED = `Name:         cart-0
Namespace:    shop
Node:         worker-1/192.0.2.10
Containers:
  api:
    State:          Running
      Started:      Mon, 02 Mar 2026 06:21:00 +0000
    Last State:     Terminated
      Reason:       OOMKilled
      Exit Code:    137
      Started:      Mon, 02 Mar 2026 06:00:00 +0000
      Finished:     Mon, 02 Mar 2026 06:20:00 +0000
    Restart Count:  3
Events:       <none>
`;

const never = () => false;
const atLineEnd = (left, lost) => left === '' || lost === '';

/** `unseen(left, lost)` gets the two parts of the line that is cut, and says whether the rest is a whole file. */
const KINDS = {
  'a table': { text: asCsv(POINTS), unseen: (left, lost) => atLineEnd(left, lost) || left.endsWith(',') },
  'a table of one series after another': {
    text: `pod,time,rss_bytes\n${['flat', 'leak'].flatMap((key) => SAMPLES.map((sample) => `${key}-0,${iso(sample.time)},${sample[key]}\n`)).join('')}`,
    unseen: (left, lost) => atLineEnd(left, lost) || left.endsWith('Z,'),
  },
  // Any line of words, or none, may end a log.
  'a log of docker stats': {
    text: LOGS['docker stats'].write(SAMPLES),
    unseen: (left, lost) => atLineEnd(left, lost) || !/^3fa1\S+ +\S+ +\d/.test(left) || lost.length < 2,
  },
  'a range reply': { text: asRangeReply(POINTS), unseen: never },
  'two replies': {
    text: `${asRangeReply(SAMPLES.map(({ time, flat }) => [time, flat]))}\n${asRangeReply(POINTS)}`,
    unseen: atLineEnd,
  },
  "CloudWatch's JSON": { text: LOGS["CloudWatch's JSON"].write(SAMPLES), unseen: never },
  'lines of JSON': { text: LOGS['lines of JSON'].write(SAMPLES), unseen: atLineEnd },
  "promtool's output": {
    text: promtool('rss_bytes{pod="web-0"}', 'flat') + promtool('rss_bytes{pod="cart-0"}', 'leak'),
    unseen: atLineEnd,
  },
  'a recording': { text: asRecording(POINTS), unseen: atLineEnd },
  // The start of a number is a number, and that of a comment a comment.
  'a metrics page': {
    text: pageWith(4500),
    unseen: (left, lost) => atLineEnd(left, lost) || (/^#|[ }] ?\S*\d$/.test(left) && !lost.includes('}')),
  },
  'pods as JSON': { text: JSON.stringify(PODS, null, 4), unseen: never },
  'pods as YAML': { text: stringify(PODS, { indentSeq: false }), unseen: never },
  // People copy any part of it.
  'a described pod': { text: DESCRIBED, unseen: () => true },
  "a kernel's log": { text: journal(KERNEL.atLimit), unseen: never },
  'a goroutine dump': {
    text: groupedDump([
      [3, 'main.main'],
      [60_000, 'shop/pool.worker'],
    ]),
    unseen: never,
  },
};

const statusOf = (content) =>
  checkFiles({ content }).then(
    ({ status }) => status,
    (error) => (error instanceof UserError ? 2 : Promise.reject(error)),
  );

function cutsOf(content, unseen, numRuns) {
  const property = fc.asyncProperty(
    fc.noBias(fc.integer({ min: 1, max: content.length - 1 })),
    async (at) => {
      const [left, lost] = [
        /.*$/.exec(content.slice(Math.max(0, at - 999), at))[0],
        /.*/.exec(content.slice(at, at + 999))[0],
      ];
      if (unseen(left, lost) || (await statusOf(content.slice(0, at))) !== 0) return;
      throw new Error(`It passes, cut between ${JSON.stringify([left.slice(-80), lost.slice(0, 80)])}`);
    },
  );
  return fc.assert(property, { seed: 22, numRuns, endOnFailure: true, includeErrorInReport: true });
}

for (const [name, { text, unseen }] of Object.entries(KINDS)) {
  t.test(name, async (t) => {
    const runs = text.length > 1e6 ? 8 : 40;
    t.equal(await statusOf(text), 1, 'whole, it has a finding');
    await t.resolves(cutsOf(text, unseen, runs), 'cut');
    await t.resolves(cutsOf(gzipSync(text), never, runs / 4), 'gzipped and cut');
  });
}

t.test('a heap profile that is cut is no profile of a smaller heap', async (t) => {
  const stacks = Array.from({ length: 20 }, (_, at) => [2 ** 20 * (at + 1), `shop/cache.put${at}`]);
  await t.resolves(cutsOf(gzipSync(protobuf(stacks)), never, 20));
});
