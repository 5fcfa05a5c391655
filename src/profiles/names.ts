/** What pprof calls a frame that has only an address. */
export const UNNAMED = '<unknown>';

/** Of Go, Node, Python and the JVM. */
const RUNTIME =
  /^(?:runtime[./]|internal\/|sync\.runtime_|node:|<frozen |jdk\.internal\.|java\.lang\.Thread\.|java\.util\.concurrent\.ThreadPoolExecutor(?:\$Worker\.|\.runWorker))/;

/** The standard libraries, which work for whoever calls them. */
const STANDARD = new RegExp(
  '^(?:bufio|bytes|compress|container|context|crypto|encoding|fmt|hash|io|iter|log|maps|math|mime|net|os|reflect|regexp|' +
    'slices|sort|strconv|strings|sync|syscall|text|time|unique|vendor)[./](?!py:)|' +
    '^(?:javax?|jdk|sun)\\.|^\\S{0,200}/lib/python3[.\\d]*/(?!site-packages|dist-packages)',
);

/** Loops, queues, collections and decoders that serve any caller. */
const GENERIC = new RegExp(
  '(?:^|/vendor/)(?:k8s\\.io/(?:utils/|apimachinery/pkg/util/(?:wait|sets|runtime|json)\\.|client-go/util/(?:workqueue|flowcontrol)\\.)|' +
    'golang\\.org/x/(?:sync|time|sys)/|sigs\\.k8s\\.io/json|github\\.com/(?:json-iterator|modern-go)/|google\\.golang\\.org/protobuf/)',
);

/** Worth naming when they allocate, but as callers they only stand between. */
const GO_BETWEEN =
  /k8s\.io\/(?:component-base\/metrics|apimachinery\/pkg\/runtime)[./]|github\.com\/prometheus\/client_golang\/prometheus\./;

/** Of a long name, the rest is type arguments. */
const PACKAGE_LENGTH = 120;

export function isUnnamed(name: string): boolean {
  return name === UNNAMED || name.startsWith('[');
}

export function isRuntime(name: string): boolean {
  return RUNTIME.test(name) || isUnnamed(name);
}

/** Whether a search for this function would say nothing about whose fault a leak is. */
export function isHelper(name: string): boolean {
  return isRuntime(name) || STANDARD.test(name) || GENERIC.test(name.slice(0, PACKAGE_LENGTH));
}

export function isNotableCaller(name: string): boolean {
  return !isHelper(name) && !GO_BETWEEN.test(name.slice(0, PACKAGE_LENGTH));
}

/** Type arguments hold package paths of their own, and differ between a profile's forms. */
export function withoutTypeArguments(name: string): string {
  const [start, end] = [name.indexOf('['), name.lastIndexOf(']')];
  return start > 0 && end > start ? name.slice(0, start) + name.slice(end + 1) : name;
}

/** Such as `k8s.io/client-go/tools/cache`. */
export function packageOf(name: string): string {
  const plain = withoutTypeArguments(name);
  const dot = plain.indexOf('.', plain.lastIndexOf('/'));
  return dot < 0 ? plain : plain.slice(0, dot);
}

/** Such as `cache.newProcessListener`. */
export function shortName(name: string): string {
  const plain = withoutTypeArguments(name);
  return plain.slice(plain.lastIndexOf('/') + 1);
}
