import { columnOf } from '../table/build';
import { cellAt } from '../table/table';
import { columnFormula, OWN_ROWS, type Formula } from './formula';
import type { Step } from './recipe';
import type { Replayer } from './replayer';
import { attempt, Unreplayable } from './unreplayable';

/** For each row of the table, its number among those that a step gives; −1 for the others. */
function numbersIn(step: number, replayer: Replayer): Int32Array {
  const numbers = new Int32Array(replayer.table.rowCount).fill(-1);
  replayer.orderedRows(step).forEach((row, number) => (numbers[row] = number));
  return numbers;
}

/** For each row of the target, the row of the source that has its label; −1 if none has. */
function partners([, target, targetLabels, source, sourceLabels]: readonly number[], replayer: Replayer) {
  const [own, theirs] = [numbersIn(targetLabels, replayer), numbersIn(sourceLabels, replayer)];
  const rowOfLabel = new Map(Array.from(replayer.rows(source).rows, (row) => [theirs[row], row]));
  return new Map(Array.from(replayer.rows(target).rows, (row) => [row, rowOfLabel.get(own[row]) ?? -1]));
}

/** pandas pairs rows by their index, so after a renumbering a row may get another's value, or none. */
export function aligned({ args, place }: Step & { op: 'aligned' }, replayer: Replayer): Formula[] {
  const formulas = replayer.values(args[0]);
  const partnerOf = attempt(() => partners(args, replayer));
  if (partnerOf instanceof Unreplayable || [...partnerOf].every(([row, partner]) => row === partner))
    return formulas;
  return formulas.map((formula) => {
    const column = replayer.materialize(formula);
    const cells = Array.from({ length: replayer.table.rowCount }, (_, row) => {
      const partner = partnerOf.get(row) ?? -1;
      return partner < 0 ? NaN : cellAt(column, partner);
    });
    const shifted = columnFormula(OWN_ROWS, columnOf(OWN_ROWS, cells));
    return Object.assign(shifted, { misaligned: { place, rows: new Set(partnerOf.keys()) } });
  });
}
