// How Kubernetes names what a workload makes. These patterns read the same in RE2 and in JavaScript.

/** Of a ReplicaSet. A hash has no vowel and none of the digits 0, 1 and 3; before 1.8 it was decimal. */
export const TEMPLATE_HASH = '-[bcdfghjklmnpqrstvwxz24-9]{6,10}|-[0-9]{8,10}';
/** Of a CronJob's Job: minutes since 1970, or seconds before 1.21. A date (20260105) is neither. */
export const SCHEDULED_TIME = '-(2[5-9]|[3-9][0-9])[0-9]{6}|-1[0-9]{9}';

/** What a pod's name has after its workload's. A scheduled time passes for a decimal hash. */
export const POD_SUFFIX = `((${TEMPLATE_HASH})?-[b-df-hj-np-tv-z2-9]{5}|-[0-9]{1,4})?`;
/** A pod's name, whose first group is its workload's. */
export const POD_NAME = `(.+?)${POD_SUFFIX}`;
const WHOLE_POD_NAME = new RegExp(`^${POD_NAME}$`);

/** Where a pod's owner is not known, its name is all there is to go by. */
export function guessWorkload(pod: string): string {
  return WHOLE_POD_NAME.exec(pod)?.[1] ?? pod;
}
