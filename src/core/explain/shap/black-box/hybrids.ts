import { allocateCodes, cellAt, type Column, type Table } from '../../../table/table';
import { columnOf } from '../../../table/build';
import type { Design } from './design';

/** The rows of `top`, then those of `bottom`, so that one index can pick from either. */
export function stackTables(top: Table, bottom: Table): Table {
  const cellsOf = (column: Column, length: number) => Array.from({ length }, (_, row) => cellAt(column, row));
  const columns = top.columns.map((column, i): Column => {
    const stacked = columnOf(column.name, [
      ...cellsOf(column, top.rowCount),
      ...cellsOf(bottom.columns[i], bottom.rowCount),
    ]);
    if (column.kind === 'numeric' || stacked.kind === 'category' || !stacked.values.every(Number.isNaN))
      return stacked;
    return { ...column, codes: allocateCodes(stacked.values.length, column.levels.length).fill(-1) };
  });
  return { rowCount: top.rowCount + bottom.rowCount, columns };
}

/** One row set against one baseline. Both index the same table. */
export interface Comparison {
  readonly row: number;
  readonly baseline: number;
  /** The design's player that each input plays. */
  readonly roles: Int32Array;
}

/** The inputs in which a comparison's two rows differ. No other can have an effect. */
export function differingInputs({ columns }: Table, { row, baseline }: Comparison): number[] {
  const inputs: number[] = [];
  for (let input = 0; input < columns.length; input++) {
    const column = columns[input];
    const cells = column.kind === 'numeric' ? column.values : column.codes;
    if (!Object.is(cells[row], cells[baseline])) inputs.push(input);
  }
  return inputs;
}

/** With more differing inputs, two coalitions seldom make the same rows. */
const MOST_KEYED_INPUTS = 30;

/** A comparison, less the pairs of its design that would only repeat rows. */
export interface Crossing extends Comparison {
  readonly pairs: readonly number[];
  /**
   * For each of the design's pairs, which of these makes its first row: the baseline, the row, and then the two
   * hybrids of each of `pairs`. Its second row is that one's neighbour.
   */
  readonly places: Int32Array;
}

export function crossingOf(source: Table, comparison: Comparison, { pairCount, members }: Design): Crossing {
  const { row, baseline, roles } = comparison;
  const differing = differingInputs(source, comparison);
  const isKeyed = differing.length <= MOST_KEYED_INPUTS;
  const everyone = (1 << differing.length) - 1;
  const known = new Map([[0, 0]]);
  const pairs: number[] = [];
  const places = new Int32Array(pairCount);
  for (let pair = 0; pair < pairCount; pair++) {
    let key = isKeyed ? 0 : 2 * (pair + 1);
    for (let bit = 0; isKeyed && bit < differing.length; bit++)
      key |= members[pair * roles.length + roles[differing[bit]]] << bit;
    // A coalition and its complement make the same two rows.
    const turned = key & 1;
    if (turned) key ^= everyone;
    let place = known.get(key);
    if (place === undefined) known.set(key, (place = (2 * pairs.push(pair)) ^ turned));
    places[pair] = place ^ turned;
  }
  return { row, baseline, roles, pairs, places };
}

/**
 * For each pair of each crossing, two rows: the pair's coalition from the row with the rest from the baseline, and
 * the reverse.
 */
export function hybridRows(source: Table, crossings: readonly Crossing[], members: Uint8Array): Table {
  const players = source.columns.length;
  const rowCount = crossings.reduce((sum, { pairs }) => sum + 2 * pairs.length, 0);
  const columns = source.columns.map((column, input): Column => {
    const mix = <Cells extends Record<number, number>>(from: Cells, to: Cells) => {
      let at = 0;
      const choices = new Float64Array(2);
      for (const { row, baseline, roles, pairs } of crossings) {
        choices[0] = from[baseline];
        choices[1] = from[row];
        const role = roles[input];
        for (let nth = 0; nth < pairs.length; nth++) {
          const isMember = members[pairs[nth] * players + role];
          to[at++] = choices[isMember];
          to[at++] = choices[isMember ^ 1];
        }
      }
      return to;
    };
    return column.kind === 'numeric'
      ? { ...column, values: mix(column.values, new Float64Array(rowCount)) }
      : { ...column, codes: mix(column.codes, allocateCodes(rowCount, column.levels.length)) };
  });
  return { rowCount, columns };
}
