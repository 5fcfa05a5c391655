import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { openState } from '#src/serve/state.js';
import { saveCheckpoint } from '#src/history/checkpoint/file.js';
import { writeKubeconfig } from '../support/api-server.js';
import { recordingLog, settingsWith } from '../support/feed.js';
import { scratchFolder } from '../support/programs.js';
import { nodeStory } from '../support/story.js';

function stateOf(name) {
  const run = nodeStory({ name });
  run.until(600);
  return run.monitor.state;
}

/** A state folder, and one kubeconfig whose current context `use` points at a server. */
function setUp() {
  const [stateDir, kubeconfig] = [scratchFolder(), join(scratchFolder(), 'kubeconfig')];
  const use = async (port) => {
    writeKubeconfig({ server: `https://127.0.0.1:${port}` }, { token: 'x' }, kubeconfig);
    const dir = await openState(settingsWith({ stateDir, cluster: { kubeconfig } }), recordingLog());
    return {
      nodes: async () => [...((await dir.restore())?.cluster.targets.values() ?? [])].map(({ node }) => node),
      save: (name) => dir.keep(stateOf(name))(),
    };
  };
  return { stateDir, kubeconfig, use };
}

t.test('each cluster of one kubeconfig gets its own history, and keeps it', async (t) => {
  const { use } = setUp();
  await (await use(1)).save('production');
  t.strictSame(await (await use(2)).nodes(), []);
  await (await use(2)).save('staging');
  t.strictSame(await (await use(1)).nodes(), ['production']);
  t.strictSame(await (await use(2)).nodes(), ['staging']);
});

t.test('a checkpoint under the identity that 0.1 gave it is restored, and then named anew', async (t) => {
  const { stateDir, kubeconfig, use } = setUp();
  const identity = JSON.stringify([0, 1, kubeconfig, null, process.env.KUBERNETES_SERVICE_HOST]);
  await saveCheckpoint(join(stateDir, 'history.checkpoint'), stateOf('old'), { identity, time: 0 });
  t.strictSame(await (await use(1)).nodes(), ['old']);
  await (await use(1)).save('old');
  t.strictSame(await (await use(2)).nodes(), []);
});

t.test('two that save at once leave one whole checkpoint, and no draft of a killed one', async (t) => {
  const { stateDir, use } = setUp();
  for (const name of ['history.checkpoint.0123abcd.draft', 'notes.draft']) {
    writeFileSync(join(stateDir, name), 'old');
    utimesSync(join(stateDir, name), 1, 1);
  }
  const [one, other] = [await use(1), await use(1)];
  await Promise.all([one.save('a'), other.save('a-much-longer-name')]);
  t.equal((await one.nodes()).length, 1);
  t.strictSame(readdirSync(stateDir), ['history.checkpoint', 'notes.draft']);
});
