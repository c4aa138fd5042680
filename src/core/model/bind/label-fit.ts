import { cellNumber, isMissing } from '../../table/cells';
import { cellAt, type Cell, type Column } from '../../table/table';
import type { Model } from '../model';
import { countCells, sumOf } from './cells';

/** Squared error as a multiple of a constant guess's: 0 is perfect, and past 1 the scores mislead. */
export type LabelFit = (scores: Float64Array) => number;

const MOST_CLASSES = 100;

function variance(values: readonly number[]): number {
  const mean = sumOf(values) / values.length;
  return sumOf(values.map((value) => (value - mean) ** 2)) / values.length;
}

/**
 * Judges scores against a label, and gives NaN where the label does not vary. Which class is which is not
 * known here, so each score is paired with the class that suits it best.
 */
export function labelFit({ task, outputCount }: Model, label: Column, rowCount: number): LabelFit {
  const read = (row: number): Cell =>
    task === 'regression' ? (cellNumber(cellAt(label, row)) ?? NaN) : cellAt(label, row);
  const rows = Array.from({ length: rowCount }, (_, row) => row).filter((row) => !isMissing(read(row)));
  const targets =
    task === 'regression'
      ? [rows.map((row) => Number(read(row)))]
      : [...countCells(label).keys()]
          .slice(0, MOST_CLASSES)
          .map((value) => rows.map((row) => Number(read(row) === value)));
  const baseline = (sumOf(targets.map(variance)) / targets.length) * outputCount || NaN;

  return (scores) => {
    const error = (target: readonly number[], output: number) =>
      sumOf(rows.map((row, i) => (scores[row * outputCount + output] - target[i]) ** 2)) / rows.length;
    const errors = Array.from({ length: outputCount }, (_, output) =>
      Math.min(...targets.map((target) => error(target, output))),
    );
    return sumOf(errors) / baseline;
  };
}
