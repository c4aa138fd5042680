import { isMissing } from '../../../core/table/cells';
import type { Cell } from '../../../core/table/table';
import { Dtype } from '../../pickle/ndarray';
import type { PyObject } from '../../pickle/values';
import { laneAt, mapped, type Frame, type Lane, type TransformerReader } from '../frame';
import { asCell } from '../objects';

/** A mark such as "?" may reach us as text or as an empty cell, so both count. */
function gapTest(imputer: PyObject): { mark: Cell; isGap: (cell: Cell) => boolean } {
  const mark = asCell(imputer.get('missing_values') ?? null);
  return {
    mark,
    isGap: (cell) => cell === mark || (isMissing(cell) && (typeof mark === 'string' || isMissing(mark))),
  };
}

function indicatorLanes(indicator: PyObject, frame: Frame, isGap: (cell: Cell) => boolean): Lane[] {
  return Array.from(indicator.numbers('features_'), (column) => {
    const lane = laneAt(frame, column);
    // It takes anything, and so leaves it to the column's other readers to say what they expect.
    const expects = lane.expects ?? { type: 'category' };
    const name = lane.name && `missingindicator_${lane.name}`;
    return { ...mapped(lane, (cell) => Number(isGap(cell))), name, expects };
  });
}

export const readMissingIndicator: TransformerReader = (indicator, frame) => {
  const sparse = indicator.get('sparse');
  const lanes = indicatorLanes(indicator, frame, gapTest(indicator).isGap);
  return { ...frame, lanes, sparse: typeof sparse === 'boolean' ? sparse : frame.sparse };
};

export const readSimpleImputer: TransformerReader = (imputer, frame) => {
  const { mark, isGap } = gapTest(imputer);
  const fillType = imputer.get('_fill_dtype') ?? imputer.get('_fit_dtype');
  const inFloat32 = fillType instanceof Dtype && fillType.kind === 'f' && fillType.size === 4;
  const filled = imputer.list('statistics_').flatMap((statistic, column): Lane[] => {
    const cell = asCell(statistic);
    // A column that was empty throughout training is dropped.
    if (isMissing(cell) && !imputer.get('keep_empty_features')) return [];
    const fill = inFloat32 && typeof cell === 'number' ? Math.fround(cell) : cell;
    const lane = laneAt(frame, column);
    const hints = {
      categories: [mark],
      trainedOn: imputer.get('strategy') === 'mean' ? { mean: Number(fill) } : undefined,
    };
    return [{ ...mapped(lane, (value) => (isGap(value) ? fill : value)), hints: lane.hints ?? hints }];
  });
  const indicators = imputer.get('add_indicator')
    ? indicatorLanes(imputer.object('indicator_'), frame, isGap)
    : [];
  return { ...frame, lanes: [...filled, ...indicators] };
};
