import { SCALE_NAMES } from '../../../src/features/explain/document/attributions';
import { figure } from '../../../src/present/format';
import {
  agreementSentence,
  curvesTable,
  faithfulnessSentence,
  METHOD_NAMES,
  gainsTable,
  topReasonsTable,
  stabilitySentence,
  stabilityTable,
} from '../../../src/features/explain/document/trust';
import type { Trust } from '../../../src/features/explain/contract/one-row';
import { chart } from '../../charts/chart';
import { lines } from '../../charts/lines';
import { chooser } from '../../ui/chooser';
import { aside, h, lead, section } from '../../ui/dom';
import { foldedTable, table } from '../../ui/table';
import type { View } from '../view';
import { startedPicker } from './one-row';

const CURVES = [
  { curve: 'deletion', title: 'Deletion', axis: 'Columns replaced by other rows’ values' },
  { curve: 'insertion', title: 'Insertion', axis: 'Columns given this row’s values' },
] as const;

function curveChart(trust: Trust, { curve, title, axis }: (typeof CURVES)[number]) {
  const points = (scores: readonly number[]) => scores.map((y, at) => ({ x: trust.steps[at], y }));
  const series = [
    ...trust.methods.map((each) => ({ name: METHOD_NAMES[each.method], points: points(each[curve]) })),
    { name: 'Random order', points: points(trust.random[curve]), style: 'guide' as const },
  ];
  const y = { title: `${trust.target} (${SCALE_NAMES[trust.scale]})`, format: figure };
  return [
    chart(lines(`${title} curves`, series, { title: axis, format: figure, max: trust.steps.at(-1) }, y)),
    aside('The grey line is a random order. The sooner a curve leaves it, the more faithful the method.'),
    foldedTable(curvesTable(trust, curve)),
  ];
}

export const trust: View = (view) =>
  startedPicker(view, async (row, task) => {
    const trust = await view.call('trust', { row }, task);
    return [
      lead(agreementSentence(trust)),
      table(topReasonsTable(trust)),
      section(
        'Faithfulness',
        h('p', {}, faithfulnessSentence(trust)),
        table(gainsTable(trust)),
        chooser(
          'Curve',
          CURVES.map(({ title }) => title),
          0,
          (at) => curveChart(trust, CURVES[at]),
        ),
      ),
      section('Stability', h('p', {}, stabilitySentence(trust)), table(stabilityTable(trust))),
    ];
  }).element;
