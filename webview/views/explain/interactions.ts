import { methodSentence } from '../../../src/features/explain/document/attributions';
import { figure } from '../../../src/present/format';
import {
  pairsAxis,
  pairsOfRow,
  pairsOfRowSentence,
  pairsOfRowTable,
} from '../../../src/features/explain/document/interactions';
import { bars, signedBars } from '../../charts/bars';
import { chart } from '../../charts/chart';
import { aside, lead } from '../../ui/dom';
import { foldedTable } from '../../ui/table';
import type { View } from '../view';
import { startedPicker } from './one-row';

export const interactions: View = (view) =>
  startedPicker(view, async (row, task) => {
    const result = await view.call('interactions', { rows: { first: row, last: row } }, task);
    const pairs = pairsOfRow(result);
    return [
      lead(pairsOfRowSentence(result, row, pairs)),
      pairs.length > 0 && [
        chart(bars(pairsAxis(result), signedBars(pairs), figure)),
        foldedTable(pairsOfRowTable(result, pairs)),
      ],
      aside(methodSentence(result)),
    ];
  }).element;
