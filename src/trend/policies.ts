/** How the data was taken: over any stretch of time, under a steady load, or as two pages with no times. */
export type RunKind = 'ongoing' | 'soak' | 'two-moments';
