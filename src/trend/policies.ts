/** How the data was taken: over any stretch of time, under a steady load, or as two pages with no times. */
export type RunKind = 'ongoing' | 'soak' | 'two-moments';

/** What the detector may assume about its data. */
export interface Policy {
  /** Whoever runs the test vouches for the load, so nothing is put down to traffic, and the run is judged as a whole. */
  steadyLoad: boolean;
  /** The time after each start is left out. */
  skipsWarmUp: boolean;
}

export const POLICIES = {
  process: { steadyLoad: false, skipsWarmUp: true },
  container: { steadyLoad: false, skipsWarmUp: false },
  soak: { steadyLoad: true, skipsWarmUp: false },
  'two-moments': { steadyLoad: false, skipsWarmUp: false },
} satisfies Record<string, Policy>;

export function policyFor({ run }: { run: RunKind }, subject: 'process' | 'container' = 'process'): Policy {
  return POLICIES[run === 'ongoing' ? subject : run];
}
