import type { Point } from '../../../src/core/fairness/curves';
import { MOST_SWEPT_GROUPS } from '../../../src/core/fairness/sweep';
import { contextSentence } from '../../../src/present/context';
import { whole } from '../../../src/present/format';
import { atStop, performanceSentence } from '../../../src/features/fairness/document/performance';
import type { PerformanceResult } from '../../../src/features/fairness/contract';
import { moveMarks } from '../../charts/marks';
import { aside, h, lead, section, setContent, type Child } from '../../ui/dom';
import { loading } from '../../ui/loading';
import { slider } from '../../ui/slider';
import { table } from '../../ui/table';
import type { View } from '../view';
import { curveCharts } from './curves';
import { attributeChooser, verdictList } from './parts';

function explorer(result: PerformanceResult): Child {
  const { thresholds } = result.sweep;
  const marks: Point[] = [];
  const { drawn, roc, rest } = curveCharts(result, marks);
  const live = h('div');
  const show = (stop: number) => {
    const { sentence, checks, groups, rates, confusion } = atStop(result, stop);
    const matrices = confusion.rows.length > 0 && table(confusion);
    setContent(live, h('p', {}, sentence), verdictList(checks), table(rates), matrices);
    const places = drawn.map(({ at }) => ({
      x: groups[at].fpr.value ?? NaN,
      y: groups[at].tpr.value ?? NaN,
    }));
    marks.splice(0, marks.length, ...places);
    if (roc) moveMarks(roc, marks);
  };
  const own = thresholds.indexOf(result.context.threshold ?? NaN);
  const first = own < 0 ? thresholds.length >> 1 : own;
  show(first);
  return [
    lead(performanceSentence(result)),
    section('Try another threshold', slider('Threshold', thresholds.map(String), first, show), live),
    rest,
    aside(contextSentence(result.context, whole(result.rows))),
  ];
}

export const performance: View = (view) =>
  loading(view.life, async (task) => {
    const { attributes } = await view.call('audit', {}, task);
    const offered = attributes.filter(
      ({ columns, groups }) => columns.length === 1 || groups.length <= MOST_SWEPT_GROUPS,
    );
    return attributeChooser(view, offered, ({ columns }) =>
      loading(view.life, async (inner) =>
        explorer(await view.call('performance', { attribute: columns }, inner)),
      ),
    );
  });
