import { capitalized } from '../../../src/present/format';
import {
  FEEDBACK_ASSUMPTIONS,
  feedbackTable,
  periodsContext,
  timelineSentence,
  timelineTable,
} from '../../../src/features/history/document/timelines';
import { button } from '../../ui/controls';
import { aside, h, lead, list, section, toolbar } from '../../ui/dom';
import { loading, slot } from '../../ui/loading';
import { foldedTable, table } from '../../ui/table';
import type { View } from '../view';
import { timelineChart } from './timeline';

export const periods: View = ({ call, life }) => [
  loading(life, async (task) => {
    const result = await call('periods', {}, task);
    return [
      lead(timelineSentence(result, result.period)),
      timelineChart(result, capitalized(result.period)),
      table(timelineTable(result, 'Period')),
      aside(periodsContext(result)),
    ];
  }),
  toolbar(button('Choose the date column…', () => call('changeSetup', { about: 'date' }))),
];

export const feedback: View = ({ call, life }) => {
  const results = slot(life);
  const simulate = () =>
    results.fill(async (task) => {
      const result = await call('feedback', {}, task);
      return [
        lead(timelineSentence(result, 'round')),
        timelineChart(result, 'Round', String),
        foldedTable(feedbackTable(result)),
      ];
    });
  return [
    h('p', {}, 'What happens to the gap when a model keeps being retrained on its own decisions?'),
    toolbar(button('Simulate', simulate, 'primary')),
    results.element,
    section('Assumptions', list('ul', FEEDBACK_ASSUMPTIONS)),
  ];
};
