import { MEASURE_NAMES } from '../../src/core/subgroups/measures';
import type { SliceSearch } from '../../src/core/subgroups/slices';
import { contextSentence } from '../../src/present/context';
import { capitalized, percent } from '../../src/present/format';
import { rateText } from '../../src/features/fairness/document/rates';
import {
  halvesSentence,
  MEASURE_TITLES,
  sliceName,
  subgroupsSentence,
  subgroupsTable,
} from '../../src/features/subgroups/document';
import { percentTick } from '../charts/axes';
import { bars } from '../charts/bars';
import { chart } from '../charts/chart';
import { chooser } from '../ui/chooser';
import { aside, lead, list } from '../ui/dom';
import { loading, slot } from '../ui/loading';
import { table } from '../ui/table';
import type { View } from './view';

function searchDetails(search: SliceSearch) {
  const { measure, slices, overall } = search;
  if (slices.length === 0) return lead(subgroupsSentence(search));
  // Conditions are too long for an axis or a table's first column, so both go by number.
  const numbered = (at: number) => `Subgroup ${at + 1}`;
  const rows = [
    ...slices.map((slice, at) => ({
      name: numbered(at),
      ...slice.rate,
      tone: 'warm' as const,
      text: `${sliceName(slice)}: ${rateText(slice.rate)}`,
    })),
    { name: 'Everyone', value: overall, tone: 'muted' as const, text: percent(overall!, 1) },
  ];
  const figures = subgroupsTable(search);
  return [
    lead(subgroupsSentence(search)),
    chart(bars(`${capitalized(MEASURE_TITLES[measure])}, with 95% interval`, rows, percentTick)),
    list('ol', slices.map(sliceName)),
    table({ ...figures, rows: figures.rows.map(([, ...cells], at) => [numbered(at), ...cells]) }),
  ];
}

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
            return [searchDetails(search), aside(halvesSentence(search))];
          });
          return element;
        },
      ),
      aside(contextSentence(context, 'the')),
    ];
  });
