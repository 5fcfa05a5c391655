import type { Subject } from '../model/report.js';
import { someOf } from '../text/format.js';

const NAMED = 3;

/** One of `--node` and `--namespace`. It remembers what it was asked about, to tell when it selected nothing. */
class Choice {
  private readonly seen = new Set<string>();

  constructor(
    readonly label: 'node' | 'namespace',
    private readonly wanted: string[],
  ) {}

  /** What does not say where it belongs stays: a node has no namespace, and a file may name neither. */
  keeps(name: string | undefined): boolean {
    if (this.wanted.length === 0 || !name) return true;
    this.seen.add(name);
    return this.wanted.includes(name);
  }

  get hasNoEffect(): boolean {
    return this.wanted.length > 0 && this.seen.size === 0;
  }

  /** A mistyped name must not read as a healthy one. */
  get mismatch(): string | undefined {
    if (this.seen.size === 0 || this.wanted.some((name) => this.seen.has(name))) return undefined;
    return `No ${this.label} matches --${this.label}. It has ${someOf([...this.seen], NAMED)}.`;
  }
}

/** The subjects that the user asked about, whatever the input. */
export class Selection {
  readonly node: Choice;
  readonly namespace: Choice;
  /** These stand for nodes that are not known. */
  readonly fileNames = new Set<string>();

  constructor(nodes: string[], namespace: string | undefined) {
    this.node = new Choice('node', nodes);
    this.namespace = new Choice('namespace', namespace === undefined ? [] : [namespace]);
  }

  isNodeUnknown({ node = '' }: Subject): boolean {
    return this.fileNames.has(node);
  }

  /** A controller-manager works for every node, wherever it runs. */
  keeps({ node, namespace, component }: Subject): boolean {
    const known = component === 'controller-manager' || this.isNodeUnknown({ node }) ? undefined : node;
    return [this.node.keeps(known), this.namespace.keeps(namespace)].every(Boolean);
  }
}
