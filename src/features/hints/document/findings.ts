import { hasGroups } from '../../../protocol/audit';
import { reasonAccepted } from './acceptance';
import { fairnessGap } from './fairness-gap';
import type { Evidence, Finding } from './finding';
import { labelLeakage } from './label-leakage';
import { protectedInput } from './protected-input';
import { proxy, proxyCandidate } from './proxies';
import { sinceTraining } from './since-training';
import { baseRateGap, missingDecisionsRule, thinGroup, unknownColumns } from './data-findings';

const RULES = [
  unknownColumns,
  labelLeakage,
  fairnessGap,
  missingDecisionsRule,
  sinceTraining,
  protectedInput,
  proxy,
  baseRateGap,
  proxyCandidate,
  thinGroup,
];
const ACCEPTED_LAST = 100;

/** Where the script is unclear, the columns that a person named stand in for those that it would show. */
export function withStatedColumns(evidence: Evidence): Evidence {
  const { fit, plan } = evidence;
  const stated = fit.unknown !== undefined || !fit.features ? plan?.audit.features : undefined;
  return {
    ...evidence,
    fit: {
      ...fit,
      ...(stated && { features: stated, assumed: undefined, unknown: undefined }),
      label: fit.label ?? plan?.audit.label ?? null,
    },
  };
}

/** Most important first. */
export function findingsOf(given: Evidence): Finding[] {
  const evidence = withStatedColumns(given);
  return RULES.flatMap((rule) => rule(evidence))
    .map((finding) => {
      const accepted = reasonAccepted(evidence.plan?.audit.accepted, finding);
      return accepted === undefined ? finding : { ...finding, accepted, rank: finding.rank + ACCEPTED_LAST };
    })
    .sort((a, b) => a.rank - b.rank);
}

/** A preview of a script in which no column can be followed would describe a model that nobody is building. */
export const isAuditable = ({ fit, plan }: Evidence): boolean =>
  !!plan &&
  hasGroups(plan.audit) &&
  (!plan.audit.preview || (fit.features ?? plan.audit.features) !== undefined);
