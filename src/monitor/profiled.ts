// Profiles add to the findings of a report. They leave the episodes alone, so a failed capture can change none.
import type { Cause } from '../causes/cause.js';
import { leadsByCause, provenLeads } from '../profiles/from-profiles.js';
import { Attribution } from '../profiles/attribution.js';
import type { ClusterHistory } from '../history/cluster.js';
import type { TargetProfiles } from '../history/profiles.js';
import type { Finding, Report, Subject, Unknown } from '../model/report.js';
import { subjectOf, targetKey, targetOf } from '../model/target.js';
import { relabelled, withLeads } from './profile-facts.js';
import { comparisonsOf } from './profile-views.js';
import type { TunedCause } from './tuning.js';

const ONE_PROFILE = {
  goroutine: 'One dump cannot show growth. Take another in an hour, and give both, the earlier first.',
  heap: 'One heap profile cannot show growth. Take another in an hour, and give both, the earlier first.',
};

/** The key of the process whose profiles bear on a finding, if any do. */
export function profiledKey({ subject, signal }: Pick<Finding, 'subject' | 'signal'>): string | undefined {
  return subject.component === undefined || signal === 'runtimeBytes'
    ? undefined
    : targetKey(targetOf(subject));
}

/** The profiles of one target. */
class Profiled {
  private readonly subject: Subject;
  private readonly version: string | undefined;

  constructor(
    private readonly profiles: TargetProfiles,
    private readonly tuned: TunedCause[],
    cluster: ClusterHistory,
  ) {
    const target = cluster.targets.get(targetKey(profiles));
    this.subject = subjectOf(target ?? profiles);
    this.version = target?.vitals.version ?? cluster.nodes.get(profiles.node)?.kubeletVersion;
  }

  /** `own` are the target's findings by its metrics. Profiles that stand `alone` may add others. */
  findings(own: Finding[], alone: boolean): Finding[] {
    const comparisons = comparisonsOf(this.profiles, Math.min(...own.map(({ since }) => since)));
    const attribution = new Attribution(comparisons, this.subject.component ?? 'process');
    const settled = own.flatMap((finding) => {
      const winner = this.enabled(attribution.overrules(this.enabled(finding.cause)));
      if (!winner) return finding;
      return own.some(({ cause }) => cause === winner.id) ? [] : relabelled(finding, winner);
    });
    const causes = settled.map(({ cause }) => cause);
    const findings = settled
      .filter(({ cause }, at) => causes.indexOf(cause) === at)
      .map((finding) =>
        withLeads(finding, attribution.leadsOf(this.enabled(finding.cause), causes), this.version),
      )
      .map((finding) =>
        this.profiles.refusal ? { ...finding, profileRefusal: this.profiles.refusal } : finding,
      );
    return alone ? this.withProven(findings, attribution) : findings;
  }

  unknown(findings: Finding[]): Unknown[] {
    if (this.profiles.captures || findings.length > 0) return [];
    return this.tuned.flatMap(({ cause: { id, inProfiles } }) => {
      const takes = inProfiles?.rest && this.enabled(id) && this.profiles[inProfiles.kind];
      if (!takes || takes.pair) return [];
      return {
        cause: id,
        subject: this.subject,
        reason: 'few-samples',
        detail: ONE_PROFILE[inProfiles.kind],
      };
    });
  }

  private withProven(findings: Finding[], attribution: Attribution): Finding[] {
    const proven = attribution.comparisons.flatMap((whole) =>
      this.tuned.flatMap(({ cause: { id, inProfiles } }) =>
        inProfiles?.rest && inProfiles.kind === whole.kind
          ? provenLeads(whole, attribution.component, { id, ...inProfiles.rest })
          : [],
      ),
    );
    const byCause = [...leadsByCause(proven)].filter(([id]) => this.enabled(id));
    // A hang piles up much else behind it, so beside one only a signature counts.
    const blinded = byCause.some(([id]) => this.enabled(id)?.blinds);
    const added = byCause
      .filter(([, [lead]]) => !blinded || lead?.signature)
      .map(([cause, leads]) => {
        const bare = { cause, subject: this.subject, since: this.profiles.time };
        return withLeads(findings.find((each) => each.cause === cause) ?? bare, leads, this.version);
      });
    return [...findings.filter(({ cause }) => !added.some((each) => each.cause === cause)), ...added];
  }

  private enabled(id: string | undefined): Cause | undefined {
    const tuning = this.tuned.find(({ cause }) => cause.id === id);
    return tuning?.optionsFor(this.subject) && tuning.cause;
  }
}

type Lists = Pick<Report, 'findings' | 'unknown'>;

/** Names the functions of the findings whose process was profiled, and adds the findings of saved profiles. */
export function applyProfiles(lists: Lists, cluster: ClusterHistory, tuned: TunedCause[]): Lists {
  if (cluster.profiles.size === 0) return lists;
  const findings = lists.findings.filter((finding) => !cluster.profiles.has(profiledKey(finding) ?? ''));
  let { unknown } = lists;
  for (const [key, profiles] of cluster.profiles) {
    const own = lists.findings.filter((finding) => profiledKey(finding) === key);
    const saved = !profiles.captures && profiles.refusal === undefined;
    if (own.length === 0 && !saved) continue;
    const profiled = new Profiled(profiles, tuned, cluster);
    const found = profiled.findings(own, saved);
    const more = profiled.unknown(found);
    // What the profiles have settled, or say better why they cannot.
    const answered = new Set(
      [...found, ...more]
        .filter((each) => !own.some(({ cause }) => cause === each.cause))
        .map(({ cause }) => cause),
    );
    findings.push(...found);
    unknown = [...unknown.filter((each) => !answered.has(each.cause) || profiledKey(each) !== key), ...more];
  }
  return { findings, unknown };
}

/** A finding that ends is remembered with what its profiles said. */
export function withLastProfiles(finding: Finding, cluster: ClusterHistory, tuned: TunedCause[]): Finding {
  const profiles = cluster.profiles.get(profiledKey(finding) ?? '');
  return (profiles && new Profiled(profiles, tuned, cluster).findings([finding], false)[0]) ?? finding;
}
