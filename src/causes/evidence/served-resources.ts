import type { PageHistory } from '../../history/page.js';

/** An API server adds series as each verb is first used on each resource. Healthy ones that were measured have 300 to 400. */
const MAX_SERIES_PER_RESOURCE = 1000;
/** For a page from which the count of objects was dropped. */
const USUAL_RESOURCES = 100;

/** How many series the kinds of object that an API server serves now may explain. Those of deleted CRDs are not among them. */
export function seriesForResources({ counts }: Pick<PageHistory, 'counts'>): number {
  const resources =
    counts.get('apiserver_resource_objects') ??
    counts.get('apiserver_storage_objects') ??
    counts.get('etcd_object_counts') ??
    (counts.has('apiserver_request_duration_seconds') || counts.has('apiserver_request_total')
      ? USUAL_RESOURCES
      : 0);
  return resources * MAX_SERIES_PER_RESOURCE;
}
