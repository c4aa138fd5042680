import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { replay } from '../../../src/core/prepare/replay';
import { cellAt, type Column } from '../../../src/core/table/table';
import type { Span } from '../../../src/script/analysis';
import { FIXTURES, preparedColumns, reader, SCRIPTS, tableOf } from './corpus';

const EXPECTED = JSON.parse(readFileSync(join(FIXTURES, 'expected.json'), 'utf8'));

/** Scripts whose training rows depend on something that we do not repeat. */
const ROWS_UNKNOWN = ['37_upsampling.py'];
/** The model makes its own terms of a formula's columns. */
const FORMULAS: Record<string, string[]> = {
  '20_statsmodels_formula.py': ['age', 'club', 'hours', 'sex', 'work class'],
};

const lineOf = (cells: string[], { cell, start }: Span) =>
  (cells.slice(0, cell).join('') + cells[cell].slice(0, start)).split('\n').length;

function expectMatrix(columns: Column[], rows: Int32Array, { count, head, sums }: any) {
  const close = (value: any) =>
    typeof value === 'number'
      ? expect.closeTo(value, 4 - Math.log10(Math.max(1, Math.abs(value))))
      : (value ?? NaN);
  const matrix = Array.from(rows, (row) => columns.map((column) => cellAt(column, row)));
  expect(matrix.slice(0, head.length)).toEqual(head.map((row: any[]) => row.map(close)));
  expect(rows.length).toBe(count);
  const weight = (cell: string | number) => (typeof cell === 'string' ? cell.length : cell || 0);
  expect(columns.map((_, j) => matrix.reduce((sum, row, i) => sum + (i + 1) * weight(row[j]), 0))).toEqual(
    sums.map(close),
  );
}

describe.each(SCRIPTS)('$name', ({ name, cells }) => {
  const expected = EXPECTED[name];
  const fitsByLine = async () => {
    const { fits } = await reader.analyze(cells);
    return new Map(fits.toReversed().map((fit) => [lineOf(cells, fit.span), fit]));
  };

  it('finds the columns and label that reach each fit in Python', async () => {
    const found = [...(await fitsByLine())].reverse();
    expect(
      found.map(([line, fit]) => ({
        line,
        features: fit.unknown ?? fit.features?.toSorted(),
        label: [fit.label],
      })),
    ).toEqual(
      expected.fits.map(({ line, features, label }: any) => ({
        line,
        // A target encoder's averages of the label do not make it an input.
        features: name.includes('encoders')
          ? features.filter((column: string) => column !== label[0])
          : features,
        label,
      })),
    );
  });

  it('finds the model files that Python writes', async () => {
    const { fits } = await reader.analyze(cells);
    expect([...new Set(fits.flatMap(({ savedTo }) => savedTo))].sort()).toEqual(expected.saved);
  });

  it('replays the rows and values that Python hands to fit', async () => {
    const found = await fitsByLine();
    for (const { line, names, handed, target } of expected.fits) {
      const { recipe, source } = found.get(line)!;
      const replayed = replay(JSON.parse(JSON.stringify(recipe)), await tableOf(source!));
      if (expected.heldOut)
        expect(replayed.heldOutUnknown ?? [...replayed.heldOut!]).toEqual(expected.heldOut);
      if (name in FORMULAS) {
        expect(replayed.inputs!.map((input) => input.name).sort()).toEqual(FORMULAS[name]);
        continue;
      }
      expect(replayed.refusals).toEqual([]);
      if (names) expect(replayed.inputs!.map((input) => input.name)).toEqual(names);
      expect(replayed.trainedOn === undefined).toBe(ROWS_UNKNOWN.includes(name));
      if (!replayed.trainedOn) continue;
      expectMatrix(preparedColumns(replayed), replayed.trainedOn, handed);
      expectMatrix([replayed.label!], replayed.trainedOn, target);
    }
  });
});
