import { SCALE_NAMES } from '../../../src/features/explain/document/attributions';
import {
  pathMethodSentence,
  pathReasons,
  pathSentence,
  pathTotalsTable,
  treeTable,
  treeTitle,
} from '../../../src/features/explain/document/path';
import { chart } from '../../charts/chart';
import { waterfall } from '../../charts/waterfall';
import { chooser } from '../../ui/chooser';
import { aside, lead, section } from '../../ui/dom';
import { foldedTable, table } from '../../ui/table';
import type { View } from '../view';
import { startedPicker } from './one-row';

const TREES_OFFERED = 20;

export const path: View = (view) =>
  startedPicker(view, async (row, task) => {
    const path = await view.call('decisionPath', { row, trees: TREES_OFFERED }, task);
    const totals = waterfall({
      axis: `${path.target} (${SCALE_NAMES[path.scale]})`,
      start: { name: 'Average', value: path.base },
      steps: pathReasons(path),
      endName: `Row ${row}`,
    });
    return [
      lead(pathSentence(path)),
      path.trees.length > 0 &&
        chooser('Most telling trees', path.trees.map(treeTitle), 0, (at) =>
          table(treeTable(path, path.trees[at])),
        ),
      section('All tests, by column', chart(totals), foldedTable(pathTotalsTable(path))),
      aside(pathMethodSentence(path)),
    ];
  }).element;
