import { cellNumber, isMissing } from '../table/cells';
import { cellAt, columnLength, findColumn, type Cell, type Column } from '../table/table';
import { applyFormula, type Formula } from './formula';
import type { RawColumn } from './recipe';
import type { Replayer } from './replayer';

// Our reader takes "?", " " and "1,234" for gaps and numbers. To pandas, one such cell makes the whole column text.

// prettier-ignore
export const PANDAS_GAPS = ['#N/A', '#N/A N/A', '#NA', '-1.#IND', '-1.#QNAN', '-NaN', '-nan', '1.#IND', '1.#QNAN', '<NA>', 'N/A', 'NA', 'NULL', 'NaN', 'None', 'n/a', 'nan', 'null'];

const gapsOf = ({ missing, keepsGaps, parses }: RawColumn) => [
  ...missing,
  ...(keepsGaps ? [] : ['', ...(parses ? PANDAS_GAPS : [])]),
];

/** Whether the script's reader leaves as text a column of numbers that has these odd spellings. */
export function staysText(step: RawColumn, spellings: readonly string[] = []): boolean {
  const gaps = gapsOf(step);
  const isParsed = (text: string) =>
    gaps.includes(text) || (step.parses === 'thousands' && /^-?\d[\d,.]*$/.test(text));
  return (
    step.parses === 'nothing' ||
    (step.parses !== undefined && !spellings.every((text) => isParsed(step.trim ? text.trimStart() : text)))
  );
}

/** Gives a number of the table back its spelling in the file, and a gap its commonest one. */
function respeller(numbers: Column, written: Column): (cell: number) => string {
  const [spelling, marks] = [new Map<Cell, string>(), new Map<string, number>()];
  for (let row = 0; row < columnLength(numbers); row++) {
    const [number, text] = [cellAt(numbers, row), String(cellAt(written, row))];
    if (isMissing(number)) marks.set(text, (marks.get(text) ?? 0) + 1);
    else spelling.set(number, text);
  }
  spelling.set(NaN, [...marks].sort(([, a], [, b]) => b - a).at(0)?.[0] ?? '');
  return (cell) => spelling.get(cell) ?? String(cell);
}

/** A raw column as the script's reader gives it. */
export function readColumn(step: RawColumn, replayer: Replayer): Formula {
  const { name, missing, trim, boolean, keepsGaps } = step;
  const raw = replayer.column(name);
  const written = replayer.reading.written?.get(name);
  if (missing.length === 0 && !trim && !boolean && !keepsGaps && !written) return raw;
  const own = findColumn(replayer.table, name)!;
  const respell = written && respeller(own, written);
  const gaps = new Set<Cell | undefined>([...gapsOf(step), ...missing.map(cellNumber)]);
  const clean = (given: Cell) => {
    const spelt =
      typeof given === 'string'
        ? given
        : respell
          ? respell(given)
          : own.kind === 'category' && isMissing(given)
            ? ''
            : given;
    const cell = trim && typeof spelt === 'string' ? spelt.trimStart() : spelt;
    return gaps.has(cell) ? NaN : boolean ? (cellNumber(cell) ?? cell) : cell;
  };
  return applyFormula(clean, [raw]);
}
