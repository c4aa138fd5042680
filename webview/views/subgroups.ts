import { MEASURE_NAMES } from '../../src/core/subgroups/measures';
import { contextSentence } from '../../src/present/context';
import { halvesSentence, MEASURE_TITLES, searchDocument } from '../../src/features/subgroups/document';
import { chooser } from '../ui/chooser';
import { aside } from '../ui/dom';
import { loading, slot } from '../ui/loading';
import type { View } from './view';
import { render } from '../ui/document';

export const subgroups: View = ({ call, life }) =>
  loading(life, async (task) => {
    const { searches, context } = await call('subgroups', {}, task);
    const measures = context.label === undefined ? searches.map(({ measure }) => measure) : MEASURE_NAMES;
    const { element, fill } = slot(life);
    return [
      chooser(
        'Search for a high',
        measures.map((measure) => MEASURE_TITLES[measure]),
        0,
        (at) => {
          fill(async (own) => {
            const search =
              searches.find(({ measure }) => measure === measures[at]) ??
              (await call('subgroups', { measures: [measures[at]] }, own)).searches[0];
            return [render(searchDocument(search)), aside(halvesSentence(search))];
          });
          return element;
        },
      ),
      aside(contextSentence(context, 'the')),
    ];
  });
