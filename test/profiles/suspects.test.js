import t from '#tap';
import { difference, functionFigures } from '#src/profiles/figures.js';
import { differentPrograms } from '#src/profiles/program.js';
import { suspectsOf } from '#src/profiles/suspects.js';
import { profileOf } from '../support/profiles.js';

const stacksOf = (...stacks) => profileOf('heap', stacks).stacks;

t.test('a recursive function counts once, and a fall is negative', async (t) => {
  const earlier = stacksOf([10, 'a.walk', 'a.walk', 'main.main'], [7, 'a.load', 'main.main'], [1, 'a.same']);
  const later = stacksOf([40, 'a.walk', 'a.walk', 'main.main'], [1, 'a.same']);
  t.strictSame(functionFigures(difference(earlier, later)), [
    { name: 'a.walk', flat: 30, cum: 30 },
    { name: 'main.main', flat: 0, cum: 23 },
    { name: 'a.load', flat: -7, cum: -7 },
  ]);
});

t.test('helpers count towards their caller, which is named with the packages that reach it', async (t) => {
  const keep = ['runtime.growslice', 'bytes.Clone', 'shop/cart.keep', 'shop/cart.Add'];
  const loop = 'k8s.io/apimachinery/pkg/util/wait.(*Group).Start.func1';
  const stacks = stacksOf(
    [60, ...keep, 'shop/api.buy', loop],
    [38, ...keep, loop, 'shop/jobs.retry'],
    [2, ...keep, 'a.rare'],
  );
  t.strictSame(suspectsOf(stacks, 'heap'), [
    {
      name: 'shop/cart.keep',
      flat: 100,
      cum: 100,
      unit: 'bytes',
      through: 'bytes.Clone',
      from: ['shop/api.buy', 'shop/jobs.retry'],
    },
  ]);
});

t.test('a goroutine of helpers alone goes by what it was started for', async (t) => {
  const stacks = stacksOf([
    9,
    'runtime.gopark',
    'bufio.(*Reader).Peek',
    'net/http.(*persistConn).readLoop',
    'runtime.goexit',
  ]);
  t.equal(suspectsOf(stacks, 'goroutine')[0].name, 'net/http.(*persistConn).readLoop');
});

t.test('programs are told apart by command, binary or packages', async (t) => {
  const of = (names, extra) => profileOf('heap', [[1, ...names]], extra);
  const command = (name) => of([`k8s.io/kubernetes/cmd/${name}/app.Run`]);
  t.match(differentPrograms(command('kubelet'), command('kube-proxy')), /kubelet and kube-proxy/);
  t.match(differentPrograms(of([], { program: 'a' }), of([], { program: 'b' })), /a and b/);
  t.match(differentPrograms(of(['a.f', 'b.f', 'main.main']), of(['x.f', 'y.f', 'main.main'])), /no package/);
  t.equal(differentPrograms(of(['a.f', 'b.f', 'c.f']), of(['a.g', 'y.f', 'z.f'])), undefined);
  const renamed = (program) => of([], { program, buildId: '1' });
  t.equal(differentPrograms(renamed('a'), renamed('b')), undefined);
});
