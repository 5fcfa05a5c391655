// Usage: npm run bench [-- census | replay | csv | profile | dumps [memlab | large] | polling [PAGE] | fleet [100 | 1000 | leaking | 5000]... | rules [NODES [CHECKOUT]]]
import { availableParallelism, cpus } from 'node:os';

const ALL = ['census', 'replay', 'csv', 'profile', 'dumps', 'polling', 'fleet', 'rules'];
const [only, ...args] = process.argv.slice(2);
if (only !== undefined && !ALL.includes(only)) throw new Error(`Name one of: ${ALL.join(', ')}.`);

console.log(
  `Node ${process.version} on ${availableParallelism()} cores of ${cpus()[0].model}. Input is simulated, unless said otherwise.`,
);
for (const name of only ? [only] : ALL) await (await import(`./${name}.js`)).default(args);
