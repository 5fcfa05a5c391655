// Runs the test files given one after another in this process, each as a subtest.
import { pathToFileURL } from 'node:url';
import root from 'tap';
import { setFileTest } from '#tap';

for (const file of process.argv.slice(2)) {
  root.test(file, async (t) => {
    setFileTest(t);
    await import(pathToFileURL(file));
  });
}
