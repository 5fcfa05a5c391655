import t from '#tap';
import { knownBug } from '#src/causes/known-bugs.js';
import { checkFiles } from '../support/check.js';

t.test('a known bug is a lead only in the releases that have it', async (t) => {
  const cases = [
    ['heap-leak', 'scheduler', 'v1.27.9', undefined],
    ['heap-leak', 'scheduler', 'v1.28.0', '#120622 1.28.5'],
    ['container-leak', 'scheduler', 'v1.28.4-eks-1', '#120622 1.28.5'],
    ['heap-leak', 'scheduler', 'v1.28.5', undefined],
    ['heap-leak', 'scheduler', 'v1.29.0', undefined],
    ['heap-leak', 'kubelet', 'v1.28.3', undefined],
    ['stats-hang', 'kubelet', 'v1.18.6', '#115192 1.29.0'],
    ['stats-hang', 'kubelet', 'v1.29.0', undefined],
    ['goroutine-leak', 'kubelet', 'v1.30.0', undefined],
  ];
  for (const [cause, component, version, expected] of cases) {
    const bug = knownBug(cause, component, version);
    t.equal(
      bug && `${bug.issue.replace('kubernetes/kubernetes', '')} ${bug.fixedIn}`,
      expected,
      `${cause} ${version}`,
    );
  }
});

t.test("a kubelet's D-Bus goroutines are known by their stacks", async (t) => {
  const group = (count, name) => `${count} @ 0x1\n#\t0x1\t${name}+0x1\t/a.go:1\n\n`;
  const findingsWith = async (count) => {
    const dump =
      `goroutine profile: total ${count + 1}\n` +
      group(count, 'github.com/godbus/dbus/v5.(*signalChannelData).deferredDeliver') +
      group(1, 'k8s.io/kubernetes/pkg/kubelet.(*Kubelet).syncLoop');
    return (await checkFiles({ dump })).report.findings.map(({ cause, knownBug }) => [
      cause,
      knownBug?.issue,
    ]);
  };
  t.strictSame(await findingsWith(3000), [['goroutine-leak', 'kubernetes/kubernetes#120613']]);
  t.strictSame(await findingsWith(8), []);
});
