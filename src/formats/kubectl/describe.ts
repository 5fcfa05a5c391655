// `kubectl describe pod`, whole or from any line down, turned back into the objects that it was printed from.
import type { Fields } from '../json.js';
import { LIMITS } from '../limits.js';
import { bytesOf, type Saved } from '../saved.js';

interface Container {
  spec: Fields & { args: string[]; env: Fields[] };
  status: Fields;
}

const FIELD = /^\s*([\w][\w ./-]{0,80}):(?:\s+(.*))?$/s;
const CONTAINER_FIELDS = new Set(
  'Container ID,Image,Image ID,Port,Ports,Host Port,Host Ports,Command,Args,State,Last State,Ready,Restart Count,Limits,Requests,Liveness,Readiness,Startup,Environment,Environment Variables from,Mounts'.split(
    ',',
  ),
);
const SECTIONS =
  /^(?:(?:Init |Ephemeral )?Containers|Resources|Labels|Annotations|Conditions|Volumes|Tolerations|Events)$/;
/** kubectl prints the last 80 lines of a log as they are, with no indentation. */
const MESSAGE_LINES = 200;

function stampOf(text: string): string | undefined {
  const time = /[-+]\d{4}$/.test(text) ? Date.parse(text) : NaN;
  return Number.isNaN(time) ? undefined : new Date(time).toISOString();
}

class DescribedPod {
  readonly metadata: Fields = {};
  readonly spec: Fields = {};
  readonly status: Fields = {};
  private readonly containers: (Container & { init: boolean })[] = [];
  /** A paste that starts inside a container has no heading above it. */
  private section = 'Containers';
  /** The last field of a container, which the lines below it belong to. */
  private field = '';
  private state: Fields | undefined;
  private messageLines = 0;

  /** Whether the next line may be any text at all. */
  get inMessage(): boolean {
    return this.messageLines > 0;
  }

  read(line: string): void {
    const [, key = '', value = ''] = FIELD.exec(line) ?? [];
    if (this.state && this.inMessage && key !== 'Exit Code') {
      this.messageLines--;
      this.state.message = `${String(this.state.message)}\n${line}`;
      return;
    }
    this.messageLines = 0;
    const hash = /pod-template-hash=(\w+)/.exec(line)?.[1];
    if (SECTIONS.test(key)) [this.section, this.field, this.state] = [key, '', undefined];
    if (hash && this.section === 'Labels') this.metadata.labels = { 'pod-template-hash': hash };
    const inContainers = /^(?:Init )?Containers$/.test(this.section);
    if (inContainers && (this.containers.length > 0 || CONTAINER_FIELDS.has(key) || /^[a-z\d]/.test(key))) {
      this.readContainer(line, key, value);
    } else if (this.containers.length === 0 || this.section === 'Resources') this.readPod(key, value);
  }

  object(): Fields {
    const ofKind = (init: boolean): Container[] => this.containers.filter((each) => each.init === init);
    // Without the lines around them, missing limits do not show that there are none.
    const specs = (init: boolean): Fields[] =>
      ofKind(init).flatMap(({ spec }) => ((spec.resources ?? spec.whole) ? spec : []));
    const statuses = (init: boolean): Fields[] => ofKind(init).map(({ status }) => status);
    return {
      kind: 'Pod',
      metadata: this.metadata,
      spec: { ...this.spec, containers: specs(false), initContainers: specs(true) },
      status: { ...this.status, containerStatuses: statuses(false), initContainerStatuses: statuses(true) },
    };
  }

  private readPod(key: string, value: string): void {
    const [kind, name] = value.split('/');
    if (key === 'Name') this.metadata.name ??= value;
    else if (key === 'Namespace') this.metadata.namespace = value;
    else if (key === 'Node' && kind !== '<none>') this.spec.nodeName = kind;
    else if (key === 'Controlled By') this.metadata.ownerReferences = [{ kind, name }];
    else if (key === 'Reason' || key === 'Message') this.status[key.toLowerCase()] = value;
    else if (key === 'Limits' || key === 'Requests') this.field = key;
    else if (key === 'memory' && this.field === 'Limits') this.spec.resources = { limits: { memory: value } };
  }

  private readContainer(line: string, key: string, value: string): void {
    const listing = ['Command', 'Args', 'Environment'].includes(this.field);
    const named = !listing && value === '' && /^[a-z\d][a-z\d-]*$/.test(key);
    if (named || this.containers.length === 0) {
      const name = named ? key : undefined;
      this.containers.push({
        init: this.section !== 'Containers',
        spec: { name, args: [], env: [] },
        status: { name },
      });
    }
    const { spec, status } = this.containers.at(-1) as Container;
    if (CONTAINER_FIELDS.has(key)) [this.field, this.state] = [key, undefined];
    if (key === 'State' || key === 'Last State') {
      this.state = { containerID: key === 'State' ? status.containerID : undefined };
      status[key === 'State' ? 'state' : 'lastState'] = { [value.toLowerCase()]: this.state };
      this.state.ended = value === 'Terminated';
    } else if (this.state) this.readState(this.state, key, value);
    else if (key === 'Container ID') status.containerID = value;
    else if (key === 'Image') status.image = value;
    else if (key === 'Ready') status.ready = value === 'True';
    else if (key === 'Restart Count') status.restartCount = Number(value);
    else if (key === 'Environment' || key === 'Mounts') spec.whole = true;
    else if (this.field === 'Limits' && key === 'memory') spec.resources = { limits: { memory: value } };
    else if (this.field === 'Environment') spec.env.push({ name: key, value });
    else if (this.field === 'Command' || this.field === 'Args') spec.args.push(line);
  }

  private readState(state: Fields, key: string, value: string): void {
    if (key === 'Reason') state.reason = value;
    else if (key === 'Exit Code') state.exitCode = Number(value);
    else if (key === 'Started') state.startedAt = stampOf(value);
    else if (key === 'Finished') state.finishedAt = stampOf(value);
    else if (key === 'Message' && state.ended === true)
      [state.message, this.messageLines] = [value, MESSAGE_LINES];
  }
}

export async function readDescribed(saved: Saved, onPod: (pod: Fields) => void): Promise<void> {
  const bytes = await bytesOf(
    saved,
    LIMITS.yamlBytes,
    'descriptions',
    'Save it as JSON: kubectl get pods -A -o json',
  );
  const text = bytes.toString().replaceAll('\u00a0', ' ');
  // A volume's `Name:` has no `Namespace:` below it.
  for (const part of text.split(/^(?=[ \t]{0,8}Name:.{1,300}\s{1,20}Namespace:)/m)) {
    const pod = new DescribedPod();
    for (const [line] of part.matchAll(/\S.*/g)) pod.read(line.slice(0, 4096).trimEnd());
    if (part.trim() !== '') onPod(pod.object());
  }
}
