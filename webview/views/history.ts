import { comparisonDocument } from '../../src/features/history/document/comparison';
import { driftDocument } from '../../src/features/history/document/drift';
import { runsDocument } from '../../src/features/history/document/runs';
import {
  periodsDocument,
  feedbackDocument,
  assumptionsDocument,
} from '../../src/features/history/document/timelines';
import { chooser } from '../ui/chooser';
import { button } from '../ui/controls';
import { render } from '../ui/document';
import { h, lead, toolbar } from '../ui/dom';
import { slot } from '../ui/loading';
import { showing, type View } from './view';

export const runs: View = (view) =>
  showing(view, async (task) => runsDocument(await view.call('history', {}, task)));

export const compare: View = (view) => {
  const { others } = view.subject;
  if (others.length === 0)
    return lead('There is no other model to compare with. Keep the earlier model file in the workspace.');
  return chooser(
    'Earlier model',
    others.map((other) => other.title),
    0,
    (at) =>
      showing(view, async (task) =>
        comparisonDocument(await view.call('compare', { otherPlanId: others[at].planId }, task)),
      ),
  );
};

export const drift: View = (view) => [
  toolbar(
    button('Choose the newer data…', () => view.call('changeSetup', { about: 'live' })),
    button('Choose the earlier data…', () => view.call('changeSetup', { about: 'reference' })),
  ),
  showing(view, async (task) => driftDocument(await view.call('drift', {}, task))),
];

export const periods: View = (view) => [
  showing(view, async (task) => periodsDocument(await view.call('periods', {}, task))),
  toolbar(button('Choose the date column…', () => view.call('changeSetup', { about: 'date' }))),
];

export const feedback: View = ({ call, life }) => {
  const { element, fill } = slot(life);
  const simulate = () => fill(async (task) => render(feedbackDocument(await call('feedback', {}, task))));
  return [
    h('p', {}, 'What happens to the gap when a model keeps being retrained on its own decisions?'),
    toolbar(button('Simulate', simulate, 'primary')),
    element,
    render(assumptionsDocument),
  ];
};
