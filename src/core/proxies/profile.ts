import type { Job } from '../job';
import { THIN_GROUP } from '../fairness/contrasts';
import { findProxies, type AttributeProxies } from './proxies';
import { binColumn, dealFolds, heldOutAuc } from './reveal';
import type { Cohort } from '../fairness/sample';
import { auditFairness, type AttributeResult, type AuditOptions } from '../fairness/audit';
import type { Grouping } from '../fairness/groups';
import type { Outcomes } from '../fairness/outcomes';

/** A single column this good at telling the label is more likely made from it than a cause of it. */
const LEAKING_AUC = 0.98;

export interface DataProfile {
  /** The labels audited as if they were decisions; empty without a two-class label. */
  readonly baseRates: readonly AttributeResult[];
  readonly adverse: boolean;
  readonly thinGroups: readonly { readonly column: string; readonly value: string; readonly n: number }[];
  readonly leaks: readonly { readonly feature: string; readonly auc: number }[];
  /** How well each feature reveals each attribute. There is no model, so nothing carries a gap. */
  readonly reveals: readonly AttributeProxies[];
}

export interface ProfileInput extends AuditOptions, Cohort {
  readonly truth?: Outcomes;
}

function thinGroupsOf({ columns, codes, values }: Grouping, people?: Float64Array) {
  const sizes = new Float64Array(values.length);
  for (let row = 0; row < codes.length; row++) sizes[codes[row]] += people ? people[row] : 1;
  return values
    .map(([value], group) => ({ column: columns[0], value, n: sizes[group] }))
    .filter(({ n }) => n < THIN_GROUP);
}

async function findLeaks({ features, people, weights, seed }: ProfileInput, truth: Outcomes, job: Job) {
  const deal = dealFolds(truth, seed, people, weights);
  const leaks = [];
  for (const feature of features) {
    await job.checkpoint();
    const auc = heldOutAuc(binColumn(feature, people), deal);
    if (auc >= LEAKING_AUC) leaks.push({ feature: feature.name, auc });
  }
  return leaks;
}

/** What can be said from the data alone, before any model exists. */
export async function profileData(input: ProfileInput, job: Job): Promise<DataProfile> {
  const { attributes, truth, people, weights, adverse } = input;
  const favourableScores = truth
    ? Float64Array.from(truth, (outcome) => (outcome < 0 ? NaN : adverse ? -outcome : outcome))
    : new Float64Array(attributes[0]?.codes.length ?? 0);
  return {
    baseRates: truth
      ? (await auditFairness({ decided: truth, people, weights }, attributes, input, job)).attributes
      : [],
    adverse,
    thinGroups: attributes.flatMap((attribute) => thinGroupsOf(attribute, people)),
    leaks: truth ? await findLeaks(input, truth, job) : [],
    reveals: (await findProxies({ ...input, favourableScores }, job)).attributes,
  };
}
