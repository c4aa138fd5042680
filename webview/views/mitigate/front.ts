import { STAGES, type Stage } from '../../../src/core/mitigate/methods';
import { criterionName } from '../../../src/features/fairness/document/sentences';
import { capitalized } from '../../../src/present/format';
import {
  gapText,
  MODEL_TITLE,
  optionName,
  shareText,
  STAGE_TITLES,
  STAND_IN_TITLE,
} from '../../../src/features/mitigate/document/options';
import type { Measured, Mitigations, Option } from '../../../src/features/mitigate/contract';
import { chart } from '../../charts/chart';
import { tradeOff, type TradePoint, type TradeSeries } from '../../charts/trade-off';

const LOOKS: Record<Stage, Pick<TradeSeries, 'colour' | 'marker'>> = {
  before: { colour: 2, marker: 'rect' },
  during: { colour: 1, marker: 'triangle' },
  after: { colour: 0, marker: 'circle' },
};

/** Nothing where the gap is undefined. */
function pointOf(
  name: string,
  measured: Measured,
  rest: Pick<TradePoint, 'onFront' | 'isChosen' | 'choose'>,
) {
  const { difference: gap, differenceInterval: gapInterval, accuracy, accuracyInterval } = measured;
  const text = `${name}: gap ${gapText(gap)} points, accuracy ${shareText(accuracy)}`;
  return gap === null ? [] : [{ gap, gapInterval, accuracy, accuracyInterval, text, ...rest }];
}

export function frontChart(
  result: Mitigations,
  chosen: Option | undefined,
  choose: (option: Option) => void,
) {
  const baseline = (name: string, marker: TradeSeries['marker'], measured?: Mitigations['model']) => ({
    name,
    marker,
    points: measured ? pointOf(name, measured, { onFront: measured.onFront, isChosen: false }) : [],
  });
  const stages = (Object.keys(LOOKS) as Stage[]).map((stage) => ({
    name: STAGE_TITLES[stage],
    ...LOOKS[stage],
    points: result.options
      .filter(({ method }) => STAGES[method] === stage)
      .flatMap((option) =>
        pointOf(optionName(result, option), option.after, {
          onFront: option.onFront,
          isChosen: option === chosen,
          choose: () => choose(option),
        }),
      ),
  }));
  const series = [
    baseline(MODEL_TITLE, 'rectRot', result.model),
    baseline(STAND_IN_TITLE, 'crossRot', result.standIn),
    ...stages,
  ].filter(({ points }) => points.length > 0);
  return series.length > 0 && chart(tradeOff(series, `${capitalized(criterionName(result.criterion))} gap`));
}
