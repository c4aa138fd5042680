import type { RelianceChange } from '../../../src/core/history/runs';
import { percent, signed } from '../../../src/present/format';
import {
  largestChanges,
  relianceSentence,
  relianceTable,
} from '../../../src/features/history/document/changes';
import { bars, type Bar } from '../../charts/bars';
import { chart } from '../../charts/chart';
import { h, section } from '../../ui/dom';
import { foldedTable } from '../../ui/table';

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
      h('p', {}, relianceSentence(reliance)),
      chart(bars('Change in share of importance, in points', rows, signed)),
      foldedTable(relianceTable(reliance)),
    )
  );
}
