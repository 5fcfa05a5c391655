// Bundled once, at install, since only a bundler can load these packages.
export * as data from '@grafana/data';
export * as prometheus from '@grafana/prometheus';
export * as runtime from '@grafana/runtime';
export * as scenes from '@grafana/scenes';
export * as rxjs from 'rxjs';
export { initializeLoggersRegistry } from '@grafana/runtime/unstable';
