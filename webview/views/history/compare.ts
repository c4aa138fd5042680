import { contextSentence } from '../../../src/present/context';
import { signed, whole } from '../../../src/present/format';
import {
  comparisonSentence,
  flippedRowsTable,
  flipsTable,
  gapChangesTable,
  gapName,
} from '../../../src/features/history/document/changes';
import type { ModelComparison } from '../../../src/features/history/contract';
import { bars, type Bar } from '../../charts/bars';
import { chart } from '../../charts/chart';
import { chooser } from '../../ui/chooser';
import { link } from '../../ui/controls';
import { aside, lead, section } from '../../ui/dom';
import { loading } from '../../ui/loading';
import { foldedTable, table } from '../../ui/table';
import type { View, ViewContext } from '../view';
import { relianceSection } from './reliance';

function changes(result: ModelComparison, { go }: ViewContext) {
  const { attributes, flipped, flippedCount } = result;
  const rows = attributes.flatMap((attribute) =>
    attribute.gaps.map((gap): Bar => {
      const [value, low, high] = [gap.change.value, gap.change.low, gap.change.high].map(
        (share) => 100 * share,
      );
      return {
        name: gapName(attribute, gap),
        value,
        low,
        high,
        tone: !gap.significant ? 'muted' : value > 0 ? 'warm' : 'cool',
        text: `${signed(value)} points`,
      };
    }),
  );
  const listing = flippedRowsTable(result);
  const linked = listing.rows.map(([, ...cells], at) => [
    link(`Explain row ${flipped[at].row}`, () => go({ view: 'explain', row: flipped[at].row })),
    ...cells,
  ]);
  return [
    lead(comparisonSentence(result)),
    chart(bars('Change in the gap, in points, with paired 95% interval', rows, signed)),
    foldedTable(gapChangesTable(attributes)),
    section(
      'Who gains and who loses',
      table(flipsTable(attributes)),
      flipped.length > 0 &&
        foldedTable(
          { head: listing.head, rows: linked },
          flipped.length < flippedCount
            ? `The first ${flipped.length} rows that flipped`
            : 'The rows that flipped',
        ),
    ),
    relianceSection(result.reliance),
    aside(contextSentence(result.context, whole(result.rows))),
  ];
}

export const compare: View = (view) => {
  const { others, title } = view.subject;
  if (others.length === 0)
    return lead('There is no other model to compare with. Keep the earlier model file in the workspace.');
  return chooser(
    'From',
    others.map((other) => other.title),
    0,
    (at) => [
      aside(`From ${others[at].title} to ${title}, on this audit's rows.`),
      loading(view.life, async (task) =>
        changes(await view.call('compare', { otherPlanId: others[at].planId }, task), view),
      ),
    ],
  );
};
