import { ESTIMATORS, ledBy } from '../../../src/core/causal/average';
import { overlapSentence, suspectSentence } from '../../../src/features/causal/document/checks';
import * as wording from '../../../src/features/causal/document/estimate';
import { capitalized } from '../../../src/present/format';
import type { CausalEstimate, Question } from '../../../src/features/causal/contract';
import { chooser } from '../../ui/chooser';
import { aside, lead, problem, section } from '../../ui/dom';
import { loading } from '../../ui/loading';
import { foldedTable, table } from '../../ui/table';
import type { ViewContext } from '../view';
import { believability, overlapChart } from './checks';
import { effectBars } from './effect-bars';
import { whoBenefits } from './who-benefits';

const averageEffect = (result: CausalEstimate) => [
  lead(wording.estimateSentence(result)),
  table(wording.comparisonTable(result)),
  effectBars(result, wording.effectTitle(result), [
    { name: 'Raw difference', effect: result.raw, tone: 'warm' },
    ...wording.estimators(result),
    { name: 'Placebo', effect: result.placebo, tone: 'muted' },
  ]),
  foldedTable(wording.estimatorsTable(result)),
  [wording.basisSentence(result), ...result.suspects.map(suspectSentence), ...result.notes].map(aside),
];

/** `onEstimated` is called once the question has proved to have an answer. */
export const results = (
  question: Question,
  call: ViewContext['call'],
  life: AbortSignal,
  onEstimated?: () => Promise<unknown>,
): HTMLElement =>
  loading(life, async (task) => {
    const method = question.controls?.length === 0 ? 'dml' : 'forest';
    const result = await call('causal', { question, method }, task);
    if (!('ate' in result)) return [problem(overlapSentence(result)), overlapChart(result)];
    await onEstimated?.();
    const names = ESTIMATORS.map((each) => capitalized(wording.estimatorName(each)));
    const average =
      result.doublyRobust.ate.value === null
        ? averageEffect(result)
        : chooser('Estimator', names, ESTIMATORS.indexOf(result.estimator), (at) =>
            averageEffect(ledBy(result, ESTIMATORS[at])),
          );
    return [section('Average effect', average), whoBenefits(result), believability(result)];
  });
