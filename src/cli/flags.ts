import type { Command, Option } from 'commander';

export type { Flags } from '../config/from-flags.js';

export const append = (value: string, earlier: string[] = []): string[] => [...earlier, value];

// No flag has a default here: one that was not given must not override the config file.

export function addCredentialFlags(command: Command): Command {
  return command
    .optionsGroup('Credentials for targets:')
    .option('--ca-file <file>', "the authority that signed the targets' certificates")
    .option('--token-file <file>', 'a file with a bearer token')
    .option('--cert-file <file>', 'a client certificate')
    .option('--key-file <file>', "the client certificate's key")
    .option('--insecure-skip-verify', "do not verify the targets' certificates")
    .option('--allow-token-over-http', 'send the token to http:// addresses too');
}

/** The flags of every command that talks to a cluster or to kubelets. */
export function addTargetFlags(command: Command): Command {
  command
    .option('--config <file>', 'a YAML config file; flags override it')
    .optionsGroup('Targets (with none, the cluster is discovered):')
    .option('--kubelet <[name=]url>', 'a kubelet to poll; repeatable', append)
    .option('--controller-manager <[name=]url>', 'a controller-manager to poll; repeatable', append)
    .option('--target <[name=]url>', 'any process with a metrics page; repeatable', append)
    .option('--discover', 'watch the cluster as well as these targets')
    .option('--interval <duration>', 'time between polls (default: 30s)')
    .option('--timeout <duration>', 'time after which a request counts as hung (default: 10s)')
    .option('--slow-census', 'also count the series of /metrics/cadvisor and /metrics/probes, now and then')
    .option('--profiles', 'take heap and goroutine profiles of a target that has a finding');
  return addCredentialFlags(command)
    .option('--insecure-controller-manager', "do not verify controller-managers' certificates")
    .optionsGroup('Discovery:')
    .option('--kubeconfig <file>', 'the kubeconfig (default: as kubectl finds it)')
    .option('--context <name>', "the kubeconfig's context (default: the current one)")
    .addOption(
      command
        .createOption(
          '--access <mode>',
          "reach kubelets directly or by the API server's proxy; auto is direct only inside a cluster",
        )
        .choices(['auto', 'direct', 'proxy']),
    )
    .option('--api-servers', 'also find each replica of the API server, and poll it slowly')
    .option('--node <name>', 'only this node; repeatable', append)
    .option('--node-selector <selector>', 'only nodes with these labels, as in kubectl -l')
    .optionsGroup('Options:')
    .addOption(
      command
        .createOption('--log-level <level>', 'the least that is logged')
        .choices(['debug', 'info', 'warn', 'error']),
    );
}

export function addListenFlag(command: Command): Command {
  return command.option(
    '--listen <host:port>',
    'where to serve; :PORT means all interfaces (default: 127.0.0.1:9847)',
  );
}

/** The target flags, and those of `serve` alone. */
export function addServeFlags(command: Command): Command {
  return addListenFlag(addTargetFlags(command).optionsGroup('Serving:'))
    .option('--server-cert-file <file>', 'serve HTTPS with this certificate')
    .option('--server-key-file <file>', "the server certificate's key")
    .option('--server-token-file <file>', 'require this bearer token on all routes but the probes')
    .option('--state-dir <dir>', 'keep a checkpoint of the history here, to survive restarts')
    .option('--look-closer', 'poll the own metrics page of a pod that leaks or grows, to tell what does')
    .option('--prometheus <url>', 'fill the history from this Prometheus at start')
    .option('--shard <index>', "this process's shard, from 0, or a StatefulSet pod's name")
    .option('--total-shards <count>', 'how many processes share the nodes (default: 1)')
    .optionsGroup('Options:');
}

/** The first format is the default. */
export function outputOption(command: Command, ...formats: string[]): Option {
  return command.createOption('-o, --output <format>', 'the format').choices(formats).default(formats[0]);
}
