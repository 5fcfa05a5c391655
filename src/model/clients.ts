// The names that client libraries give to one and the same figure.

/** One metric. Its samples are added up, so a page with a sample for each worker reads as their total. */
export interface Source {
  metric: string;
  /** Only the samples whose labels all match. */
  where?: Partial<Record<string, RegExp>>;
  /** The metric has no such sample until it has something to count. */
  noneIsZero?: boolean;
}

/** A page shows its runtime by the name of any metric that is read from it. Of several, the first here counts. */
export const RUNTIMES = {
  jvm: { title: 'JVM', metrics: /^jvm_/ },
  node: { title: 'Node.js', metrics: /^(?:nodejs|v8js)_/ },
  dotnet: { title: '.NET', metrics: /^(?:process_runtime_)?dotnet_/ },
  python: { title: 'Python', metrics: /^(?:python|process_runtime_cpython)_/ },
  go: { title: 'Go', metrics: /^(?:process_runtime_)?go_/ },
  envoy: { title: 'Envoy', metrics: /^envoy_/ },
} as const;

export type Runtime = keyof typeof RUNTIMES;

export function runtimeOf(metric: string): Runtime | undefined {
  return (Object.keys(RUNTIMES) as Runtime[]).find((runtime) => RUNTIMES[runtime].metrics.test(metric));
}

/** An OpenTelemetry metric, whose exporter may or may not add the unit to its name. Dots are read as underscores. */
export function otel(name: string, suffix: string, only: Omit<Source, 'metric'> = {}): Source[] {
  return [name + suffix, name].map((metric) => ({ metric, ...only }));
}

/** A figure of the JVM's memory pools, from Micrometer, client_java 1 and 0, or OpenTelemetry. */
export function jvmPools(figure: 'used' | 'committed' | 'max', pool: RegExp): Source[] {
  return [
    { metric: `jvm_memory_${figure}_bytes`, where: { id: pool } },
    { metric: `jvm_memory_pool_${figure}_bytes`, where: { pool } },
    { metric: `jvm_memory_pool_bytes_${figure}`, where: { pool } },
    ...otel(`jvm_memory_${figure === 'max' ? 'limit' : figure}`, '_bytes', {
      where: { jvm_memory_pool_name: pool },
    }),
  ];
}

/** The same of its whole heap, or of all its other pools. */
export function jvmArea(figure: 'used' | 'committed' | 'max', area: RegExp): Source[] {
  return [
    { metric: `jvm_memory_${figure}_bytes`, where: { area } },
    { metric: `jvm_memory_bytes_${figure}`, where: { area } },
    ...otel(`jvm_memory_${figure === 'max' ? 'limit' : figure}`, '_bytes', {
      where: { jvm_memory_type: area },
    }),
  ];
}
