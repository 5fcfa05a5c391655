/** What the detector may assume about its data. It is chosen once, for a whole run. */
export interface Policy {
  /** Whoever runs the test vouches for the load, so nothing is put down to traffic, and the run is judged as a whole. */
  steadyLoad: boolean;
  /** The time after each start of a process is left out. */
  skipsWarmUp: boolean;
  /** The files have no times, so they are judged together, and only for what they hold. */
  timeless: boolean;
}

/** How the data was taken: over any stretch of time, under a steady load, or as two pages with no times. */
export const POLICIES = {
  ongoing: { steadyLoad: false, skipsWarmUp: true, timeless: false },
  soak: { steadyLoad: true, skipsWarmUp: false, timeless: false },
  'two-moments': { steadyLoad: false, skipsWarmUp: false, timeless: true },
} satisfies Record<string, Policy>;
