import { readFileSync } from 'node:fs';
import t from '#tap';
import { offeredNames } from './names.js';

// Printed by names.js in a checkout of the release. Never edit it: a missing name breaks someone's script.
const released = JSON.parse(readFileSync(new URL('fixtures/names-0.1.json', import.meta.url), 'utf8'));

/** With no exporter, this link led nowhere. It is written once `alerting.url` or `runbookUrl` says where to. */
const isCorrected = (name) => /Suspected runbook_url$/.test(name);

t.test('every name that 0.1 offered is still offered', async (t) => {
  const offered = await offeredNames(t);
  for (const [kind, names] of Object.entries(released)) {
    const missing = names.filter((name) => !offered[kind]?.includes(name) && !isCorrected(name));
    t.strictSame(missing, [], kind);
  }
});
