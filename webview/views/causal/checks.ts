import * as wording from '../../../src/features/causal/document/checks';
import { sensitivitySentence } from '../../../src/features/causal/document/estimate';
import { figure, percent } from '../../../src/present/format';
import type { CausalBasis, CausalEstimate } from '../../../src/features/causal/contract';
import { percentTick } from '../../charts/axes';
import { bars } from '../../charts/bars';
import { chart } from '../../charts/chart';
import { lines } from '../../charts/lines';
import { h, lead, section } from '../../ui/dom';
import { foldedTable } from '../../ui/table';

const MOST_CONTROLS_DRAWN = 6;

export function overlapChart(result: CausalBasis) {
  const { histogram } = result.overlap;
  const names = wording.overlapSeries(result);
  const axis =
    result.treatment.value === undefined
      ? { title: result.treatment.column, format: figure }
      : {
          title: 'Chance of treatment, given the controls',
          format: percent,
          min: 0,
          max: 1,
        };
  const series = names.map((name, side) => ({
    name,
    points: histogram.map(({ x, shares }) => ({ x, y: shares[side] })),
  }));
  return [
    chart(lines('Overlap', series, axis, { title: 'Share of rows', format: percentTick, min: 0 })),
    foldedTable({
      head: [axis.title, ...names],
      rows: histogram.map(({ x, shares }) => [axis.format(x), ...shares.map((share) => percent(share, 1))]),
    }),
  ];
}

function balanceChart(result: CausalBasis) {
  const rows = result.balance.slice(0, MOST_CONTROLS_DRAWN).flatMap(({ column, before, after }) => [
    { name: `${column}, before`, value: before, tone: 'warm' as const, text: figure(before) },
    { name: `${column}, after`, value: after, text: figure(after) },
  ]);
  return [
    chart(bars(wording.balanceMeasure(result), rows, figure)),
    foldedTable(wording.balanceTable(result)),
  ];
}

export const believability = (result: CausalEstimate): HTMLElement =>
  section(
    'Can it be believed?',
    lead(sensitivitySentence(result)),
    h('p', {}, wording.placeboSentence(result)),
    h('p', {}, wording.overlapSentence(result)),
    overlapChart(result),
    h('p', {}, wording.balanceSentence(result)),
    result.balance.length > 0 && balanceChart(result),
  );
