/** What each group of rules does, for whoever reviews the file. */
export const GROUP_COMMENTS = {
  findings: `Remembers each finding of the exporter (held) until it is clear or its node is removed (ended), so that no
alert resolves because kubeleak could not look.`,
  urgency: `Decides which findings in processes are too slow to alert on. Urgency is the rate over the alert's threshold.
A finding is urgent from 1, or with under a week left, until its urgency is under a half and two weeks are left.`,
  limits: `Finds the containers that are near their memory limit, or growing. These two rules read every container's
memory, and cost the most.`,
  kills: `Finds the containers that were OOM-killed and the pods that were evicted within the hour, and those of them
whose node was short of memory (victims).`,
  floors: `For each check, records the floor of a gauge, its lowest value in a window: now, one to three steps ago, and
perhaps a day ago. A kubelet is recorded only while its latest step is not flat.`,
  growth: `Takes the differences between the floors, for every check at once, and counts the pods gained in a mean step.`,
  conditions: `Records for whom each warning about a process is due. Growth is fast if every step passes the threshold and new
pods do not explain it. An alert gives way to one of lower rank about the same subject, so one fault gives one alert.`,
  critical: `The alerts that page, with their conditions. For every alert about processes, it also decides whether to raise
it for each process, or once for a fleet of kubelets.`,
  warnings: 'The warnings about one process or node.',
  fleets: 'The same warnings, for when many nodes have them. Each stays until its last node is clear.',
  containers: "The alerts about containers, with their conditions. A workload's pods give one alert.",
  self: 'The alerts about kubeleak itself.',
};

export type GroupName = keyof typeof GROUP_COMMENTS;
