import type { RelianceChange } from '../../../core/history/runs';
import { barChart, type Bar } from '../../../present/charts';
import { contextSentence } from '../../../present/context';
import {
  aside,
  folded,
  inText,
  lead,
  onPage,
  section,
  withRowLinks,
  type Document,
} from '../../../present/document';
import { signed, whole, percent } from '../../../present/format';
import type { ModelComparison } from '../contract';
import {
  gapName,
  flippedRowsTable,
  comparisonSentence,
  gapChangesTable,
  flipsTable,
  largestChanges,
  relianceSentence,
  relianceTable,
} from './changes';
const ROWS_PRINTED = 10;

export function comparisonDocument(result: ModelComparison): Document {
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
  const linked = withRowLinks(flippedRowsTable(result), (_, at) => ({
    text: `Explain row ${flipped[at].row}`,
    to: { view: 'explain', row: flipped[at].row },
  }));
  return [
    lead(comparisonSentence(result)),
    barChart('Change in the gap, in points, with paired 95% interval', rows, signed),
    folded(gapChangesTable(attributes)),
    section(
      'Who gains and who loses',
      flipsTable(attributes),
      flipped.length > 0 && [
        onPage(
          folded(
            linked,
            flipped.length < flippedCount
              ? `The first ${flipped.length} rows that flipped`
              : 'The rows that flipped',
          ),
        ),
        inText('The first rows that flipped:', flippedRowsTable({ flipped: flipped.slice(0, ROWS_PRINTED) })),
      ],
    ),
    relianceSection(result.reliance),
    aside(contextSentence(result.context, whole(result.rows))),
  ];
}

export function relianceSection(reliance: readonly RelianceChange[]) {
  const rows = largestChanges(reliance).map(({ name, before, after }): Bar => ({
    name,
    value: 100 * (after - before),
    tone: after > before ? 'warm' : 'cool',
    text: `${percent(before, 1)} → ${percent(after, 1)}`,
  }));
  return (
    rows.length > 0 &&
    section(
      'Reliance on features',
      relianceSentence(reliance),
      barChart('Change in share of importance, in points', rows, signed),
      folded(relianceTable(reliance)),
    )
  );
}
