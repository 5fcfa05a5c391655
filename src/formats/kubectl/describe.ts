// `kubectl describe pod`, whole or from any line down, turned back into the objects that it was printed from.
import { formatCount } from '../../text/format.js';
import type { Reading } from '../format.js';
import type { Fields } from '../json.js';
import { indentOf, pastedLines } from '../lines.js';
import type { Saved } from '../saved.js';
import type { ListingReader } from './listing.js';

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
const STATE_KEYS = new Map([
  ['State', 'state'],
  ['Last State', 'lastState'],
]);
/** The lines below these hold the user's own text, which may look like any field. */
const FREE_TEXT = ['Command', 'Args', 'Environment', 'Annotations'];
/** kubectl prints these after the last container. */
const AFTER_CONTAINERS = ['Conditions', 'Volumes', 'Tolerations', 'Events'];
const EVICTED_EVENT = /^\s*Warning\s+Evicted\s.*?\bkubelet\S*(?: \S+ {2})?\s*(.*)/;
/** The numbers of `grep -n`, or the marks of a quotation. */
const MARGIN = /^(?:\d+[:-](?=[\sA-Z])|> ?)/;
const MAX_LINE_LENGTH = 4096;
/** kubectl prints the last 80 lines of a log as they are, with no indentation. */
const MESSAGE_LINES = 200;

/** Go prints a time that was never set as the year 0001, which `Date.parse` would take for 2001. */
function stampOf(text: string): string | undefined {
  const time = Date.parse(/\d\d? \w{3} [1-9]\d{3} [\d:]{8} [-+]\d{4}/.exec(text)?.[0] ?? '');
  return Number.isNaN(time) ? undefined : new Date(time).toISOString();
}

/** A value without the remark that someone has put after it, such as `<--- here`. */
function firstWord(value: string): string {
  return /[\w./:@+-]+/.exec(value)?.[0] ?? '';
}

class DescribedPod {
  readonly metadata: Fields = { namespace: '' };
  readonly spec: Fields = {};
  readonly status: Fields = {};
  private readonly containers: (Container & { init: boolean })[] = [];
  /** A paste that starts inside a container has no heading above it. */
  private section = 'Containers';
  /** The last field of a container, which the lines below it belong to. */
  private field = '';
  private state: Fields | undefined;
  private messageLines = 0;
  /** The indentation of the field of `FREE_TEXT` that is open. */
  private textIndent = Infinity;
  private linesRead = 0;

  /** `indent` is that of its first line. */
  constructor(
    readonly firstLine: number,
    private readonly indent: number,
  ) {}

  /** It starts at the top, and ends before its last container does. */
  get isCut(): boolean {
    const isFiltered = this.metadata.namespace === '' && this.containers.length > 0;
    return this.metadata.name !== undefined && !isFiltered && !AFTER_CONTAINERS.includes(this.section);
  }

  /** Takes a line of the user's own text. False for any other. */
  readText(line: string): boolean {
    const [, key = '', value = ''] = FIELD.exec(line) ?? [];
    if (this.state && this.messageLines-- > 0 && key !== 'Exit Code') {
      this.state.message = `${String(this.state.message)}\n${line.trim()}`;
      return true;
    }
    this.messageLines = 0;
    // A paste that has lost its indentation has nothing deeper, and is read by its fields' names alone.
    if (indentOf(line) > this.textIndent) this.addToSpec(line, key, value);
    else this.textIndent = Infinity;
    return indentOf(line) > this.textIndent;
  }

  /** A volume has a `Name:` too, but deeper, and with no `Namespace:` below it. */
  endsAt(line: string, next: string): boolean {
    if (!/^\s*Name:/.test(line)) return false;
    const mayBeOwn =
      indentOf(line) > this.indent || this.section === 'Volumes' || FREE_TEXT.includes(this.field);
    return !mayBeOwn || /^\s*Namespace:/.test(next);
  }

  read(line: string): void {
    const [, key = '', value = ''] = FIELD.exec(line) ?? [];
    // A selection often misses the indentation of its first line.
    if (FREE_TEXT.includes(key) && this.linesRead > 0) this.textIndent = indentOf(line);
    this.linesRead++;
    const eviction = EVICTED_EVENT.exec(line)?.[1];
    if (eviction) Object.assign(this.status, { reason: 'Evicted', message: eviction }, { ...this.status });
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
    const word = firstWord(value);
    const [kind, name] = word.split('/');
    if (key === 'Name') this.metadata.name ??= word;
    else if (key === 'Namespace') this.metadata.namespace = word;
    else if (key === 'Node' && !value.startsWith('<none>')) this.spec.nodeName = kind;
    else if (key === 'Controlled By') this.metadata.ownerReferences = [{ kind, name }];
    else if (key === 'Reason') this.status.reason = word;
    else if (key === 'Message') this.status.message = value;
    else if (key === 'Limits' || key === 'Requests') this.field = key;
    else if (key === 'memory' && this.field === 'Limits') this.spec.resources = { limits: { memory: word } };
  }

  private readContainer(line: string, key: string, value: string): void {
    const named = !FREE_TEXT.includes(this.field) && value === '' && /^[a-z\d][a-z\d-]*$/.test(key);
    const stateKey = STATE_KEYS.get(key);
    const before = this.containers.at(-1)?.status;
    // grep leaves out the containers' names, so a state that comes again is the next one's.
    if (named || !before || (stateKey && (stateKey in before || 'lastState' in before))) {
      const name = named ? key : before && `container-${this.containers.length + 1}`;
      this.containers.push({
        init: this.section !== 'Containers',
        spec: { name, args: [], env: [] },
        status: { name },
      });
    }
    const { spec, status } = this.containers.at(-1) as Container;
    const word = firstWord(value);
    if (CONTAINER_FIELDS.has(key)) [this.field, this.state] = [key, undefined];
    if (stateKey) {
      this.state = {
        containerID: key === 'State' ? status.containerID : undefined,
        ended: word === 'Terminated',
      };
      status[stateKey] = { [word.toLowerCase()]: this.state };
    } else if (this.state) this.readState(this.state, key, value);
    else if (key === 'Container ID') status.containerID = word;
    else if (key === 'Image') status.image = word;
    else if (key === 'Ready') status.ready = word;
    else if (key === 'Restart Count') status.restartCount = word;
    else if (key === 'Environment' || key === 'Mounts') spec.whole = true;
    else if (this.field === 'Limits' && key === 'memory') spec.resources = { limits: { memory: word } };
    else this.addToSpec(line, key, value);
  }

  private addToSpec(line: string, key: string, value: string): void {
    const spec = this.containers.at(-1)?.spec;
    // A value from the container's resources is printed as `1073741824 (limits.memory)`.
    if (this.field === 'Environment')
      spec?.env.push({ name: key, value: value.replace(/ \(\w+\.memory\)$/, '') });
    else if (this.field === 'Command' || this.field === 'Args') spec?.args.push(line);
  }

  private readState(state: Fields, key: string, value: string): void {
    if (key === 'Reason') state.reason = firstWord(value);
    else if (key === 'Exit Code') state.exitCode = firstWord(value);
    else if (key === 'Started') state.startedAt = stampOf(value);
    else if (key === 'Finished') state.finishedAt = stampOf(value);
    else if (key === 'Message' && state.ended === true)
      [state.message, this.messageLines] = [value, MESSAGE_LINES];
  }
}

/** Hands each pod to `reader`, and the rest as lines of a log, since people paste one below. */
export async function readDescribed(saved: Saved, reader: ListingReader, { unread }: Reading): Promise<void> {
  const lines = (await pastedLines(saved, 'descriptions')).map((line) =>
    line.slice(0, MAX_LINE_LENGTH).replace(MARGIN, '').trimEnd(),
  );
  let pod: DescribedPod | undefined;
  for (const [at, line] of lines.entries()) {
    reader.mentions.read(line);
    if (line === '' || pod?.readText(line)) continue;
    if (!pod || pod.endsAt(line, [lines[at + 1], lines[at + 2]].find(Boolean) ?? '')) {
      if (pod) reader.add(pod.object());
      pod = new DescribedPod(at + 1, indentOf(line));
    }
    pod.read(line);
    if (!/^\s*Message:/.test(line)) reader.addLogLine(line);
  }
  if (pod) reader.add(pod.object());
  // Whoever cut it below a death has kept what matters.
  if (pod?.isCut && !reader.hasDeaths())
    unread(
      `It breaks off in the pod at line ${formatCount(pod.firstLine)}. Save it again, down to its events.`,
    );
}
