// `kubeleak profile` beside `go tool pprof`, on two real heap profiles of an API server.
import { columns } from '#src/text/layout.js';
import { GO_ENV, pprofTop } from '../test/support/go.js';
import { dataPath, findProgram } from '../test/support/programs.js';
import { FIGURES, figuresOf, KUBELEAK, race, withScratchFolder } from './timed.js';

const RUNS = 15;

export default async function benchmarkProfile() {
  const [before, after] = ['before', 'after'].map((moment) =>
    dataPath(`control-plane/apiserver-${moment}.heap.pb.gz`),
  );
  // Its first run compiles it.
  await pprofTop(before, after);
  Object.assign(process.env, GO_ENV);
  const contenders = [
    { name: 'kubeleak profile', command: [...KUBELEAK, 'profile', before, after] },
    {
      name: 'kubeleak profile --output json',
      command: [...KUBELEAK, 'profile', before, after, '--output', 'json'],
    },
    {
      name: 'go tool pprof -top -base',
      command: [findProgram('go'), 'tool', 'pprof', '-top', '-base', before, after],
    },
  ].map((contender) => ({ ...contender, expect: /MakeLabelPairs/ }));
  const results = withScratchFolder((folder) => race(contenders, RUNS, folder));
  const rows = results.map((each) => [
    each.name,
    ...figuresOf(each),
    `${(each.wall / results[0].wall).toFixed(2)}x`,
  ]);
  console.log(`\nThe difference of two real API server heap profiles; median of ${RUNS}`);
  console.log(columns([['', ...FIGURES, 'WALL / OURS'], ...rows], [1, 2, 3, 4]).join('\n'));
}
