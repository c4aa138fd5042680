import type { ColumnDrift } from '../../../src/core/history/drift';
import { percent, signed } from '../../../src/present/format';
import {
  binName,
  binsTable,
  byShift,
  driftContext,
  driftSentence,
  driftTable,
  groupDriftTable,
  psiText,
} from '../../../src/features/history/document/drift';
import { bars, type Bar } from '../../charts/bars';
import { chart } from '../../charts/chart';
import { chooser } from '../../ui/chooser';
import { button } from '../../ui/controls';
import { aside, lead, section, toolbar } from '../../ui/dom';
import { loading } from '../../ui/loading';
import { foldedTable, table } from '../../ui/table';
import type { View } from '../view';

const MOST_BARS = 20;

function columnDetails(column: ColumnDrift) {
  const rows = column.bins.map((bin): Bar => ({
    name: binName(bin),
    value: 100 * (bin.current - bin.reference),
    tone: bin.current > bin.reference ? 'warm' : 'cool',
    text: `${percent(bin.reference, 1)} → ${percent(bin.current, 1)}`,
  }));
  return [chart(bars('Change in share, in points', rows, signed)), foldedTable(binsTable(column))];
}

export const drift: View = ({ call, life }) => [
  loading(life, async (task) => {
    const result = await call('drift', {}, task);
    const ranked = byShift(result);
    const rows = ranked.slice(0, MOST_BARS).map(({ name, psi, shifted }): Bar => ({
      name,
      value: psi,
      tone: shifted ? 'warm' : 'muted',
      text: `PSI ${psiText(psi)}${shifted ? ', shifted' : ''}`,
    }));
    return [
      lead(driftSentence(result)),
      aside(driftContext(result)),
      result.notes.map(aside),
      chart(bars('Population stability index', rows, (psi) => psi.toFixed(2))),
      foldedTable(driftTable(result)),
      section(
        'One column',
        chooser(
          'Column',
          ranked.map(({ name }) => name),
          0,
          (at) => columnDetails(ranked[at]),
        ),
      ),
      result.groups.length > 0 && section('Within groups', table(groupDriftTable(result))),
    ];
  }),
  toolbar(button('Choose the reference data…', () => call('changeSetup', { about: 'reference' }))),
];
