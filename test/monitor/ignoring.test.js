import t from '#tap';
import { assembleReport } from '#src/monitor/assemble.js';
import { ignoredSentence } from '#src/report/ignored.js';
import { reportToJson } from '#src/report/json.js';
import { loadText, refusal } from '../config/support.js';
import { killedStatus, nodeObject, podObject, startApiServer } from '../support/api-server.js';
import { runFeed } from '../support/feed.js';
import { startServer } from '../support/status-server.js';
import { causesOf, HOUR, MINUTE, nodeStory, START } from '../support/story.js';

const load = (config) => loadText(JSON.stringify(config));

t.test('an ignored finding is counted with its reason, and shows once the entry expires', async (t) => {
  const until = new Date((START + HOUR) * 1000).toISOString().replace('.000', '');
  const { causes } = await load({
    causes: {
      'stream-leak': { ignore: [{ node: 'worker-*', reason: 'A known client.', until }, { node: 'other' }] },
    },
  });
  const changes = [];
  const story = nodeStory(
    { faults: [{ cause: 'stream-leak', at: 10 * MINUTE, perHour: 1200 }] },
    { causes, onChange: ({ cause }) => changes.push(cause) },
  );
  t.notOk(causesOf(story.until(50 * MINUTE)).includes('stream-leak'));
  t.notOk(changes.includes('stream-leak'), 'nor is it logged');
  const report = story.monitor.report();
  t.strictSame(JSON.parse(JSON.stringify(reportToJson(report))).ignored, [
    { cause: 'stream-leak', match: { node: 'worker-*' }, reason: 'A known client.', until, findings: 1 },
    { cause: 'stream-leak', match: { node: 'other' }, findings: 0 },
  ]);
  t.equal(
    ignoredSentence(report.ignored[0]),
    `stream-leak where node=worker-*: 1 finding hidden, until ${until}. Reason: A known client.`,
  );
  const verdicts = story.monitor.verdicts(true);
  t.strictSame(
    assembleReport([verdicts, verdicts]).ignored.map(({ findings }) => findings),
    [2, 0],
  );
  t.match(
    await (await startServer(t, story.monitor)).text('/metrics'),
    'kubeleak_findings_ignored{cause="stream-leak"} 1',
  );

  t.strictSame(
    causesOf(story.until(70 * MINUTE)).filter((cause) => !cause.includes('ended')),
    ['stream-leak'],
  );
  const later = story.monitor.report();
  t.match(ignoredSentence(later.ignored[0]), 'expired');
});

t.test('an ignored hang does not blind the other causes', async (t) => {
  const { causes } = await load({ causes: { 'stats-hang': { ignore: [{ node: '*' }] } } });
  const reasonWith = (options) => {
    const story = nodeStory(
      { version: 'v1.30.2', faults: [{ cause: 'stats-hang', at: 0, perHour: 1 }] },
      { interval: 45, ...options },
    );
    story.until(10 * MINUTE);
    return story.doubt('heap-leak');
  };
  t.strictSame([reasonWith({}), reasonWith({ causes })], ['timeout', 'warming-up']);
});

t.test(
  "a finding has its pod's owner labels, or else its namespace's, and can be ignored by them",
  async (t) => {
    const api = await startApiServer(t);
    const namespace = (labels) => ({ kind: 'Namespace', metadata: { name: 'shop', labels } });
    const pods = { own: { team: 'payments', secret: 'x' }, inherits: {}, ignored: { team: 'ci-1' } };
    api.put(nodeObject('a'), namespace({ team: 'shop', 'example.com/tier': 'gold' }));
    const { ownerLabels, causes } = await load({
      ownerLabels: ['team', 'example.com/tier'],
      causes: { 'oom-spike': { ignore: [{ labels: { team: 'ci-*' } }] } },
    });
    const feed = await runFeed(
      t,
      {},
      {
        ownerLabels,
        causes,
        cluster: { kubeconfig: api.kubeconfig, access: 'proxy', findControllerManagers: false },
      },
    );
    await feed.passUntil('the watches', () => api.watching() === 3);
    for (const [name, labels] of Object.entries(pods))
      api.put(podObject(name, 'a', { labels, status: killedStatus(feed.clock.now() + 2) }));
    const owners = () =>
      Object.fromEntries(feed.report().findings.map(({ subject, labels }) => [subject.pod, labels]));
    await feed.passUntil('the kills', () => feed.report().ignored[0].findings === 1);
    const tier = { 'example.com/tier': 'gold' };
    t.strictSame(owners(), { own: { team: 'payments', ...tier }, inherits: { team: 'shop', ...tier } });
    t.notMatch(JSON.stringify(feed.snapshots), 'secret', 'no other label leaves the watch');
    t.match(
      await (await startServer(t, feed.monitor)).text('/metrics'),
      /^kubeleak_finding\{.*pod="own",container="app",team="payments",example_com_tier="gold"\} 1$/m,
    );

    api.put(namespace({ team: 'store' }));
    await feed.passUntil('the new label', () => owners().inherits.team === 'store');
    t.strictSame(owners(), { own: { team: 'payments' }, inherits: { team: 'store' } });
  },
);

t.test('mistakes in them are refused by name', async (t) => {
  const ignore = (entry) => ({ causes: { 'oom-spike': { ignore: [entry] } } });
  for (const [config, message] of [
    [ignore({ reason: 'Everything.' }), /ignore\[0\] must be a mapping with at least one of/],
    [ignore({ labels: { team: 'a' } }), /ignore\[0\].labels has "team".*Add it to ownerLabels/],
    [ignore({ node: 'a', until: 'tomorrow' }), /until must be a date or a time/],
    [ignore({ node: 'a', until: '2027-02-30' }), /until is no day or time of the calendar/],
    [{ ownerLabels: ['component'] }, /ownerLabels\[0\] must not be a label that kubeleak sets/],
    [{ ownerLabels: ['a.b', 'a-b'] }, /ownerLabels\[1\] would be the label "a_b"/],
    [{ ownerLabels: ['cluster'] }, /ownerLabels\[0\] would be the label "cluster"/],
  ])
    t.match(await refusal(load(config)), message);
});
