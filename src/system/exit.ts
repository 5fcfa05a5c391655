/** The exit statuses, which scripts rely on. */
export const EXIT = {
  done: 0,
  /** Also a failed `doctor` step, or a difference under `generate --check`. */
  finding: 1,
  error: 2,
  /** `check` found nothing, but could not read an input whole, or judge a time series or soak test. */
  blind: 3,
} as const;
