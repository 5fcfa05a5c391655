import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import t from '#tap';
import { bursts } from '#src/http/bursts.js';

async function textsOf(body, into = []) {
  for await (const chunks of bursts(body)) if (chunks.length > 0) into.push(chunks.join(''));
  return into;
}

t.test('what comes together is given together, without waiting for more', async (t) => {
  const [body, seen] = [new PassThrough(), []];
  const done = textsOf(body, seen);
  await nextTurn();
  body.write('a');
  body.write('b');
  await nextTurn();
  t.same(seen, ['ab']);
  body.end('c');
  t.same(await done, ['ab', 'c']);
});

t.test('a body that breaks off gives what came, and then fails', async (t) => {
  for (const error of [new Error('reset'), undefined]) {
    const [body, seen] = [new PassThrough().on('error', () => {}), []];
    const done = textsOf(body, seen);
    await nextTurn();
    body.write('a');
    body.destroy(error);
    await t.rejects(done, error ?? /closed before its end/);
    t.same(seen, ['a']);
  }
});

t.test('a busy reader holds up the sender, and one that leaves closes the body', async (t) => {
  const body = new PassThrough();
  for (let chunk = 0; chunk < 200; chunk++) body.write(Buffer.alloc(16_384));
  const reader = bursts(body);
  for (let burst = 0; burst < 3; burst++) {
    t.equal(Buffer.concat((await reader.next()).value).length, 262_144);
    await nextTurn();
  }
  await reader.return();
  t.ok(body.destroyed);
});
