import type { Explainer } from '../../../core/explain/shap/types';
import type { Job } from '../../../core/job';
import type { GroupShap } from '../../../core/proxies/proxies';
import type { Sample } from '../../../core/fairness/sample';
import { massesOf } from '../../../core/stats/moments';
import type { Table } from '../../../core/table/table';

export const tableOfSample = ({ rows, features }: Sample): Table => ({
  rowCount: rows.length,
  columns: features,
});

/** Each group's mean SHAP values, turned round when a higher output is `against` the person. */
export async function groupShap(
  explainer: Explainer,
  sample: Sample,
  against: boolean,
  job: Job,
): Promise<GroupShap & { exact: boolean }> {
  const groupings = sample.attributes.map(({ codes, values }) => ({ codes, count: values.length }));
  const { base, groupMeans, groupErrors, ...summary } = await explainer.summary(
    tableOfSample(sample),
    { weights: massesOf(sample), groupings, meanAbs: false },
    job,
  );
  const exact = summary.exact && !sample.thinned;
  if (!against) return { base, groupMeans, groupErrors, exact };
  return {
    base: (explainer.scale === 'probability' ? 1 : 0) - base,
    groupMeans: groupMeans.map((means) => means.map((mean) => -mean)),
    groupErrors,
    exact,
  };
}
