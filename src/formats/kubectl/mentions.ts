// A net under the readers of pods and logs: a file that speaks of a death which none of them found was misread.
import { formatCount, plural } from '../../text/format.js';

type Death = 'kill' | 'eviction';

const WORDS: Record<Death, RegExp> = {
  kill: /\b(?:OOM-?Killed|Killed process)\b/i,
  eviction: /\bEvicted\b|low on resource: memory/,
};

/** These stand once for each death, so they can be counted. Other mentions, as in a message, may repeat one. */
const STATEMENTS = {
  killedContainers: /\breason"?:\s*["']?OOM-?Killed\b/gi,
  evictions: /\breason"?:\s*["']?Evicted\b/gi,
  killedProcesses: /\bKilled process\b/g,
};
type Statement = keyof typeof STATEMENTS;

const FIX =
  'Save whole objects with "kubectl get pods,events -A -o yaml", or a whole log with "journalctl -k".';

function linesIn(text: string, end: number): number {
  let lines = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) lines++;
  return lines;
}

/** Where a file first speaks of each kind of death, and how many it states. */
export class Mentions {
  private readonly first = new Map<Death, { line: number; words: string }>();
  private readonly stated = { killedContainers: 0, evictions: 0, killedProcesses: 0 };
  private lines = 0;

  /** Takes the next line, or all of them at once. */
  read(text: string): void {
    for (const death of ['kill', 'eviction'] as const) {
      const match = this.first.has(death) ? null : WORDS[death].exec(text);
      if (match) this.first.set(death, { line: this.lines + linesIn(text, match.index), words: match[0] });
    }
    for (const kind of this.first.size > 0 ? (Object.keys(STATEMENTS) as Statement[]) : [])
      this.stated[kind] += text.match(STATEMENTS[kind])?.length ?? 0;
    this.lines++;
  }

  /** Says which line speaks of a kind of death that was not `found`, if one does. */
  missed(found: Record<Death, boolean>): string | undefined {
    const [, mention] = [...this.first].find(([death]) => !found[death]) ?? [];
    return (
      mention &&
      `Line ${formatCount(mention.line)} says "${mention.words}", but kubeleak could not read that death. ${FIX}`
    );
  }

  /** Says how many of the deaths that the file states were not `read`, if some were. */
  shortfall(read: Record<Statement, number>): string | undefined {
    const lost = (Object.keys(read) as Statement[]).reduce(
      (sum, kind) => sum + Math.max(0, this.stated[kind] - read[kind]),
      0,
    );
    return lost > 0
      ? `It tells of ${plural(lost, 'more death')} than kubeleak could read. ${FIX}`
      : undefined;
  }
}
