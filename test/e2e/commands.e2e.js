// Every command that kubeleak hands out, pasted into interactive bash and zsh. Programs that could change anything
// are stand-ins that only write down how they were called.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { runbooks } from '#src/alerting/runbooks.js';
import { defaultSettings } from '#src/config/load.js';
import { wordFinding } from '#src/report/finding.js';
import { findProgram, scratchFolder } from '../support/programs.js';
import { demoView, NOW } from '../support/status-server.js';

const SHELLS = {
  bash: ['--norc', '--noprofile', '--noediting', '-i'],
  zsh: ['-f', '+Z', '+o', 'promptsp', '+o', 'promptcr', '-i', '-s'],
};
const FILTERS = ['awk', 'cat', 'grep', 'head', 'jq', 'ls', 'sed', 'sort', 'tail', 'tr', 'uniq', 'wc'];
const STAND_INS =
  'crictl ctr curl df dmesg go helm journalctl jcmd k3s kubectl kubeleak lsmod pgrep pidof ps slabtop sleep ss systemctl timeout'.split(
    ' ',
  );
const SHELL_ERROR = /not found|parse error|syntax error|bad substitution|unexpected|unmatched|bad pattern/i;

const commandsIn = (steps) => steps.flatMap(({ commands }) => commands);
const { alerting } = defaultSettings();
const commands = [
  ...[undefined, { subject: { node: 'worker-3', component: 'kubelet' } }]
    .flatMap((about) => runbooks(alerting, about))
    .flatMap(({ sections }) => sections.flatMap(({ steps }) => commandsIn(steps))),
  ...demoView()
    .report()
    .findings.flatMap((finding) => commandsIn(wordFinding(finding, NOW).advice)),
];
const blocks = [...new Map(commands.map((command) => [command.run, command])).values()];

/** Gives, for each block that came to its end, the calls that it made and what it printed. */
function paste(shell, texts, { variables = {}, prints = {}, files = {} } = {}) {
  const home = scratchFolder();
  const [bin, calls] = [join(home, 'bin'), join(home, 'calls')];
  mkdirSync(bin);
  for (const name of FILTERS) symlinkSync(findProgram(name), join(bin, name));
  for (const name of STAND_INS)
    writeFileSync(join(bin, name), `#!/bin/sh\necho "${name} $*" >> '${calls}'\n${prints[name] ?? ''}\n`, {
      mode: 0o755,
    });
  for (const [name, text] of Object.entries({ 'audit.log': '', ...files }))
    writeFileSync(join(home, name), text);
  const end = `wait; echo END-OF-BLOCK >> '${calls}'; echo END-OF-BLOCK`;
  const input = [
    `kill() { echo "kill $*" >> '${calls}'; }`,
    'exec 2>&1',
    end,
    ...texts.flatMap((text) => [text, end]),
  ];
  const { stdout } = spawnSync(findProgram(shell), SHELLS[shell], {
    input: `${input.join('\n')}\n`,
    cwd: home,
    env: { PATH: bin, HOME: home, PS1: '', PS2: '', ...variables },
    detached: true,
    encoding: 'utf8',
    timeout: 60_000,
  });
  const parts = (text) => text.split('END-OF-BLOCK\n').slice(1, -1);
  const printed = parts(stdout);
  return parts(readFileSync(calls, 'utf8')).map((made, at) => ({
    calls: made.split('\n').filter(Boolean),
    printed: printed[at],
  }));
}

t.test('the check can fail: zsh takes an apostrophe in a comment for a quote', async (t) => {
  const comment = ["kubectl version # the node's"];
  t.strictSame([paste('bash', comment).length, paste('zsh', comment).length], [1, 0]);
});

t.test('every block runs to its end, and makes the same calls in both shells', async (t) => {
  const variables = Object.fromEntries(
    blocks.flatMap((block) => block.variables).map((name) => [name, `my-${name.toLowerCase()}`]),
  );
  const [bash, zsh] = Object.keys(SHELLS).map((shell) =>
    paste(
      shell,
      blocks.map(({ run }) => run),
      { variables, prints: { pidof: `echo ${process.pid}` } },
    ),
  );
  t.ok(blocks.length > 40, `${blocks.length} blocks`);
  t.strictSame([bash.length, zsh.length], [blocks.length, blocks.length]);
  const named = ({ calls }) => calls.filter((call) => !call.startsWith('kill ')).sort();
  for (const [at, { run }] of blocks.entries()) {
    t.notMatch(bash[at].printed + zsh[at].printed, SHELL_ERROR, run.split('\n')[0].slice(0, 70));
    t.strictSame(named(zsh[at]), named(bash[at]), 'the same calls');
    t.notMatch(bash[at].calls.join(), /\$\{?[A-Z]/, 'with every name filled in');
  }
});

t.test('a block whose names are not set calls nothing', async (t) => {
  const unset = blocks.filter(({ variables }) => variables.length > 0);
  for (const shell of Object.keys(SHELLS)) {
    const results = paste(
      shell,
      unset.map(({ run }) => run),
    );
    t.strictSame(
      unset.filter((_, at) => results[at]?.calls.length !== 0).map(({ run }) => run),
      [],
      shell,
    );
  }
});

t.test('nothing is signalled unless it runs and will be started again', async (t) => {
  const deadly = blocks.map(({ run }) => run).filter((run) => /\bkill [^$]/.test(run));
  t.ok(deadly.length >= 2);
  const kills = (shell, prints) =>
    paste(shell, deadly, { prints, variables: { PROGRAM: 'etcd' } }).flatMap(({ calls }) =>
      calls.filter((call) => /\bkill /.test(call)),
    );
  for (const shell of Object.keys(SHELLS)) {
    t.strictSame(kills(shell, { systemctl: 'echo Restart=no', pidof: 'exit 1' }), [], shell);
    t.strictSame(
      new Set(kills(shell, { systemctl: 'echo Restart=always', pidof: 'echo 4242' })),
      new Set(['systemctl kill --kill-who=main --signal=SIGTERM containerd', 'kill 4242']),
    );
  }
});

t.test(
  "the audit log's count blames the client of this node's pods, not the cluster's busiest",
  async (t) => {
    const { run } = blocks.findLast(({ run }) => run.includes('audit.log'));
    const opened = (username, namespace, name, times) =>
      ['RequestReceived', 'ResponseStarted']
        .map(
          (stage) =>
            `${JSON.stringify({ stage, user: { username }, objectRef: { namespace, name, subresource: 'portforward' } })}\n`,
        )
        .join('')
        .repeat(times);
    const log = `${opened('helm', 'ops', 'tiller', 3)}{"stage":"ResponseStarted"}\n${opened('busy', 'other', 'tiller', 50)}`;
    const pods = JSON.stringify({ items: [{ metadata: { namespace: 'ops', name: 'tiller' } }] });
    const [{ printed }] = paste('bash', [run], {
      files: { 'audit.log': log },
      prints: { kubectl: `echo '${pods}'` },
    });
    t.equal(printed.trim(), '3 helm\tportforward\tops/tiller');
  },
);
