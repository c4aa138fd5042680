import { ESTIMATORS, ledBy } from '../../../core/causal/average';
import {
  aside,
  choice,
  folded,
  lead,
  pageNotes,
  problem,
  section,
  type Document,
} from '../../../present/document';
import { capitalized } from '../../../present/format';
import type { Result } from '../../../protocol/methods';
import type { CausalEstimate } from '../contract';
import { suspectSentence, overlapSentence, overlapChart, believability } from './checks';
import {
  estimateSentence,
  comparisonTable,
  effectBars,
  effectTitle,
  estimators,
  estimatorsTable,
  basisSentence,
  estimatorName,
} from './estimate';
import { whoBenefits } from './heterogeneity';
const averageEffect = (result: CausalEstimate) => [
  lead(estimateSentence(result)),
  comparisonTable(result),
  effectBars(result, effectTitle(result), [
    { name: 'Raw difference', effect: result.raw, tone: 'warm' },
    ...estimators(result),
    { name: 'Placebo', effect: result.placebo, tone: 'muted' },
  ]),
  folded(estimatorsTable(result)),
  aside(basisSentence(result)),
  pageNotes([...result.suspects.map(suspectSentence), ...result.notes]),
];

export function causalDocument(result: Result<'causal'>): Document {
  if (!('ate' in result)) return [problem(overlapSentence(result)), overlapChart(result)];
  const first = ESTIMATORS.indexOf(result.estimator);
  const average =
    result.doublyRobust.ate.value === null
      ? averageEffect(result)
      : choice(
          'Estimator',
          ESTIMATORS.map((each) => capitalized(estimatorName(each))),
          (at) => averageEffect(ledBy(result, ESTIMATORS[at])),
          { first, printed: [first] },
        );
  return [section('Average effect', average), whoBenefits(result), believability(result)];
}
