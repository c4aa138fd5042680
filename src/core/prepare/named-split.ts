// Held-out rows that are named by the call that split them off, where there is no script to replay.
import { countTo } from '../stats/indices';
import { cellAt, requireColumn, type Table } from '../table/table';
import { RandomState } from './numpy-random';
import { splitRows } from './split';

/** People's favourites, likeliest first. */
export const USUAL_SEEDS = [
  42, 0, 1, 7, 123, 101, 2, 10, 5, 3, 4, 100, 1234, 12, 21, 11, 13, 99, 2024, 2025, 2023,
];

export interface NamedSplit {
  /** A share below 1, and otherwise a count. */
  readonly size: number;
  readonly seed: number;
  readonly stratify?: string;
}

const CALL =
  /^train_test_split\( *test_size *= *(\d*\.?\d+), *random_state *= *(\d+)(?:, *stratify *= *(["']?)(.+)\3)? *\)$/;

export const splitText = ({ size, seed, stratify }: NamedSplit): string =>
  `train_test_split(test_size=${size}, random_state=${seed}${stratify === undefined ? '' : `, stratify='${stratify}'`})`;

export function splitNamed(text: string): NamedSplit | undefined {
  const match = CALL.exec(text.trim());
  return match ? { size: Number(match[1]), seed: Number(match[2]), stratify: match[4] } : undefined;
}

/** Of all of a table's rows. Undefined for a size that scikit-learn would refuse. */
export function partsOf({ size, seed, stratify }: NamedSplit, table: Table) {
  const classes = stratify === undefined ? undefined : requireColumn(table, stratify, 'the strata');
  const test = size < 1 ? { share: size } : { count: Math.floor(size) };
  const random = RandomState.seeded(seed);
  return splitRows(countTo(table.rowCount), { test, random }, classes && ((row) => cellAt(classes, row)));
}
