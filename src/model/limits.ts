/** What one fighter may use. Sizes are in bytes. Each is well above what a real task takes. */
export const DEFAULT_LIMITS = {
  memory: 8 * 2 ** 30,
  /** Beyond the starting files. */
  disk: 20 * 2 ** 30,
  files: 500_000,
  /** Threads count too. At this limit a fork fails, and the fighter plays on. */
  processes: 2048,
  /** All that it prints, which the record keeps. */
  output: 2 ** 30,
};

export type Limits = typeof DEFAULT_LIMITS;
