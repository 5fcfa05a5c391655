// Turns a list of steps into the advice for one finding, or into a runbook for any.
import { sh } from '../causes/advice/shell.js';
import type { Command, Names, Runbook, Snippet, Step } from '../model/guide.js';
import { KINDS, staticPodComponent, type Traits } from '../model/kinds.js';
import type { Finding, Subject } from '../model/report.js';
import type { Need, Variable, Word } from '../model/shell.js';
import type { Component } from '../model/target.js';
import { formatQuantity, listOf } from '../text/format.js';

/** A step in words. Prose is plain text, but for `code`. */
export interface Advice {
  stage: 'diagnosis' | 'mitigation';
  text: string;
  commands: WordedCommand[];
  snippet?: Snippet;
}

export interface WordedCommand extends Required<Command> {
  /** Where it runs, what it needs and what must be set first, as in "On the node; needs systemd". */
  caption: string;
  /** The variables without which it stops. */
  variables: Variable[];
}

/** What is known of the subject of some advice. */
export type About = Pick<Finding, 'subject' | 'workloadKind' | 'suggestedLimitBytes' | 'nodeUnknown'> & {
  traits?: Traits;
};

const PLACES = { workstation: 'On your workstation', node: 'On the node', host: 'Where the process runs' };

const NEEDS: Record<Need, string> = {
  systemd: 'systemd',
  'kubectl 1.30': 'kubectl 1.30 or later',
  'nodes/proxy': '`get` on `nodes/proxy`',
  'pods/proxy': '`get` on `pods/proxy`',
  'healthy peers': 'its other replicas to be healthy',
  jq: 'jq',
};

const VARIABLES: Record<Variable, string> = {
  NODE: "the node's name",
  NAMESPACE: 'the namespace',
  KIND: '`deployment`, `statefulset` or `daemonset`',
  WORKLOAD: "the workload's name",
  POD: "the pod's name",
  CONTAINER: "the container's name",
  LIMIT: 'the new limit, such as `512Mi`',
  PROGRAM: "the program's name, such as `kube-apiserver`",
  PID: "the process's id",
  PORT: "the port of the container's metrics",
  URL: "the process's address, with no path",
  KUBELEAK_NAMESPACE: 'the namespace of kubeleak',
};

const OPEN_SHELL: Step = {
  text: 'Open a root shell on the node, by SSH or as below, and delete the debug pod afterwards. A node with no shell of its own, as under Talos or Bottlerocket, needs its own tools instead.',
  needs: ['kubectl 1.30'],
  command: ({ node }) =>
    sh`kubectl debug ${['node/', node]} -it --profile=sysadmin --image=busybox -- chroot /host`,
};

function componentOf({ namespace, container, component }: Subject): Component {
  return component ?? staticPodComponent(namespace, container) ?? 'process';
}

function fits({ when, unless, restarts }: Step, finding: Finding): boolean {
  if (restarts && finding.until !== undefined) return false;
  if (finding.facts !== undefined && unless?.(finding.facts)) return false;
  return !when || (finding.facts !== undefined && when(finding.facts, finding));
}

/** The steps that apply to a finding, with its names in the commands. */
export function adviceFor(runbook: Runbook, finding: Finding): Advice[] {
  const applies = (step: Step): boolean =>
    step.only !== 'runbook' &&
    !(step.findsFunction && (finding.functions ?? finding.profiled?.holders)) &&
    fits(step, finding);
  return word(runbook, applies, [namesOf(finding, componentOf(finding.subject))], finding);
}

/** The steps that may fit, with a command for each kind of process. `finding` is one of the runbook's own cause. */
export function runbookAdvice(
  runbook: Runbook,
  components: Component[],
  about: About = { subject: {} },
  finding?: Finding,
): Advice[] {
  const { component, workload, container } = about.subject;
  const kinds =
    (component ?? workload ?? container) === undefined ? components : [componentOf(about.subject)];
  const names = (kinds.length > 0 ? kinds : (['process'] as const)).map((kind) => namesOf(about, kind));
  // The control plane's programs differ in little but their names, so one command stands for them all.
  const alike = names.filter(({ component }) => KINDS[component].runsAs === 'static-pod');
  if (alike.length > 1) for (const each of alike) each.program = { variable: 'PROGRAM' };
  return word(
    runbook,
    (step) => step.only !== 'finding' && (!finding || fits(step, finding)),
    names,
    finding,
  );
}

function word(
  runbook: Runbook,
  applies: (step: Step) => boolean,
  names: Names[],
  finding?: Finding,
): Advice[] {
  const facts = finding?.facts;
  const wordStep = (step: Step, stage: Advice['stage']): Advice => ({
    stage,
    text: typeof step.text === 'string' ? step.text : step.text(facts),
    commands: commandsOf(step, names, finding),
    snippet: facts === undefined ? undefined : step.snippet?.(facts, finding),
  });
  const advice = (['diagnosis', 'mitigation'] as const).flatMap((stage) =>
    runbook[stage]
      .filter((step) => applies(step) && names.some((each) => isFor(step, each)))
      .map((step) => wordStep(step, stage)),
  );
  const first = advice.find(({ commands }) => commands.some(({ on }) => on === 'node'));
  return first ? advice.toSpliced(advice.indexOf(first), 0, wordStep(OPEN_SHELL, first.stage)) : advice;
}

function isFor({ kinds, runtimes }: Step, { component, traits }: Names): boolean {
  return (kinds?.includes(component) ?? true) && (runtimes?.some((each) => each === traits.runtime) ?? true);
}

/** Kinds of process that take the same command share it. */
function commandsOf(step: Step, everyNames: Names[], finding: Finding | undefined): WordedCommand[] {
  const byLine = new Map<string, { command: Command; titles: string[] }>();
  for (const names of everyNames.filter((each) => isFor(step, each))) {
    const made =
      typeof step.command === 'function' ? step.command(names, finding?.facts, finding) : step.command;
    if (made === undefined) continue;
    const command = typeof made === 'string' ? { run: made } : made;
    const key = JSON.stringify([command.run, command.needs]);
    const titles = [...(byLine.get(key)?.titles ?? []), KINDS[names.component].title];
    byLine.set(key, { command, titles });
  }
  return [...byLine.values()].map(
    ({ command: { run, on = step.on ?? 'workstation', needs = [] }, titles }) => {
      const all = [...needs, ...(step.needs ?? [])];
      const variables = (Object.keys(VARIABLES) as Variable[]).filter((name) =>
        run.includes(`\${${name}:?}`),
      );
      const caption = [
        PLACES[on] + (titles.length < everyNames.length ? `, for the ${listOf(titles, 'or')}` : ''),
        all.length > 0 && `needs ${listOf(all.map((need) => NEEDS[need]))}`,
        variables.length > 0 &&
          `first set ${listOf(variables.map((name) => `\`${name}\` (${VARIABLES[name]})`))}`,
      ];
      return { run, on, needs: all, variables, caption: caption.filter(Boolean).join('; ') };
    },
  );
}

/** What Kubernetes allows as the name of an object. An address with a port, or a path, is none. */
const OBJECT_NAME = /^[a-z\d][a-z\d.-]{0,252}$/;

function namesOf(
  { subject, workloadKind, suggestedLimitBytes, nodeUnknown, traits = { runtime: 'go' } }: About,
  component: Component,
): Names {
  const real = (name: string | undefined, variable: Variable): Word =>
    name !== undefined && OBJECT_NAME.test(name) ? name : { variable };
  const named = (label: keyof Subject, variable: Variable): Word =>
    real(subject.namespace === undefined ? undefined : subject[label], variable);
  return {
    component,
    program: KINDS[component].program,
    byAddress: subject.target !== undefined,
    inPod: subject.container !== undefined,
    traits,
    node: real(nodeUnknown ? undefined : subject.node, 'NODE'),
    namespace: named('namespace', 'NAMESPACE'),
    kind: real(workloadKind?.toLowerCase(), 'KIND'),
    workload: named('workload', 'WORKLOAD'),
    pod: named('pod', 'POD'),
    container: named('container', 'CONTAINER'),
    limit: suggestedLimitBytes === undefined ? { variable: 'LIMIT' } : formatQuantity(suggestedLimitBytes),
  };
}
