import { readFileSync } from 'node:fs';
import t from '#tap';
import { offeredNames } from './names.js';

t.setTimeout(120_000);

/** With no exporter, this link of 0.1 led nowhere. It is written once `alerting.url` or `runbookUrl` says where to. */
const isCorrected = (name) => /Suspected runbook_url$/.test(name);

/** The names of recording rules are in no user's docs, and are free to change. */
const isRecorded = (name) => /^\w+:kubeleak_\w+:/.test(name);

const offered = await offeredNames(t);

for (const release of ['0.1', '0.2']) {
  t.test(`every name that ${release} offered is still offered`, async (t) => {
    // Printed by names.js in a checkout of the release. Never edit it: a missing name breaks someone's script.
    const released = JSON.parse(
      readFileSync(new URL(`fixtures/names-${release}.json`, import.meta.url), 'utf8'),
    );
    for (const [kind, names] of Object.entries(released)) {
      const missing = names.filter(
        (name) => !offered[kind]?.includes(name) && !isCorrected(name) && !isRecorded(name),
      );
      t.strictSame(missing, [], kind);
    }
  });
}
