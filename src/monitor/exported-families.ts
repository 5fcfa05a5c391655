import { gainOf, type PageHistory } from '../history/page.js';
import type { MetricsSettings } from '../model/settings.js';

/** A family that has gained this many series comes before any that is merely large. */
const GROWING = 50;
/** An outsider must be this much ahead to take a member's place, so that series do not come and go. */
const INCUMBENCY = 1.5;

/** Chooses the families that get series of their own, largest first, and remembers the choice. */
export function exportedFamilies(page: PageHistory, { topFamilies, families }: MetricsSettings): string[] {
  const members = new Set(page.exported);
  const score = (name: string): number => {
    const gain = gainOf(page.grown.get(name));
    return (
      (gain >= GROWING ? gain * 1e9 : (page.counts.get(name) ?? 0)) * (members.has(name) ? INCUMBENCY : 1)
    );
  };
  // A name must be seen twice, or a target that invents names would fill Prometheus with them.
  const eligible = [...page.counts.keys()].filter((name) => !page.newcomers.has(name));
  page.exported =
    topFamilies === 'all'
      ? eligible
      : eligible
          // The largest come first, so a later one can win only by having grown or by being a member.
          .filter((name, rank) => rank < topFamilies || members.has(name) || page.grown.has(name))
          .map((name) => ({ name, score: score(name) }))
          .sort((a, b) => b.score - a.score)
          .slice(0, topFamilies)
          .map(({ name }) => name);
  const chosen = new Set([...page.exported, ...families]);
  return [...page.counts.keys()].filter((name) => chosen.has(name));
}
