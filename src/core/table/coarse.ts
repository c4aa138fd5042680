import { binOf, goldenShare, quantiles } from '../stats/quantiles';
import type { Column } from './table';
import { tidyLevels } from './tidy';

/** A column cut into a few bins that can be named. Bin 0 holds the missing cells. */
export interface CoarseColumn {
  readonly name: string;
  readonly codes: Uint8Array;
  readonly count: number;
  /** For numbers: bin `b` runs from `edges[b − 2]` to under `edges[b − 1]`. */
  readonly edges?: readonly number[];
  /** For categories: bin `b` is `labels[b − 1]`, commonest first. One more bin pools the rest. */
  readonly labels?: readonly string[];
}

const MOST_READ = 2048;

/** The start of each of `bins` parts of like size, from enough rows to place them well. */
export function cutsOf(values: Float64Array, bins: number, people?: Float64Array): number[] {
  const shares = Array.from({ length: bins }, (_, bin) => bin / bins);
  if (people || values.length <= MOST_READ) return quantiles(values, shares, people);
  const read = new Float64Array(MOST_READ).map(
    (_, at) => values[Math.floor(goldenShare(at) * values.length)],
  );
  const present = read.filter((value) => !Number.isNaN(value)).sort();
  if (present.length < MOST_READ / 4) return quantiles(values, shares);
  return shares.map((share) => present[Math.floor(share * present.length)]);
}

function edgesOf(values: Float64Array, bins: number, people?: Float64Array): number[] {
  const distinct = new Set<number>();
  for (let row = 0; row < values.length && distinct.size <= bins; row++)
    if (!Number.isNaN(values[row])) distinct.add(values[row]);
  if (distinct.size <= bins) return [...distinct].sort((a, b) => a - b).slice(1);
  const cuts = cutsOf(values, bins, people);
  // A value that fills whole bins (zero, a cap) repeats as a cut; the next value up then starts a bin.
  const after = (cut: number) => values.reduce((least, v) => (v > cut && v < least ? v : least), Infinity);
  const lumps = new Set(cuts.filter((cut, at) => cut === cuts[at - 1]));
  return [...new Set([...cuts, ...[...lumps].map(after)])]
    .filter((edge) => edge > cuts[0] && edge < Infinity)
    .sort((a, b) => a - b);
}

/** At most `numberBins` bins of like size for numbers, and the `levels` commonest categories. */
export function coarsen(
  column: Column,
  numberBins: number,
  levels: number,
  people?: Float64Array,
): CoarseColumn {
  const { name } = column;
  if (column.kind === 'numeric') {
    const { values } = column;
    const edges = edgesOf(values, numberBins, people);
    const searched = Float64Array.from(edges);
    const codes = new Uint8Array(values.length);
    for (let row = 0; row < codes.length; row++)
      if (!Number.isNaN(values[row])) codes[row] = 1 + binOf(searched, values[row]);
    return { name, codes, count: edges.length + 2, edges };
  }
  const tidy = tidyLevels(column)!;
  const sizes = new Float64Array(tidy.labels.length + 1);
  for (let row = 0; row < tidy.codes.length; row++) sizes[tidy.codes[row] + 1] += people ? people[row] : 1;
  const commonest = [...tidy.labels.keys()].sort((a, b) => sizes[b + 1] - sizes[a + 1]).slice(0, levels);
  const binOfCode = new Uint8Array(sizes.length).fill(commonest.length + 1, 1);
  commonest.forEach((code, rank) => (binOfCode[code + 1] = rank + 1));
  const codes = new Uint8Array(tidy.codes.length);
  for (let row = 0; row < codes.length; row++) codes[row] = binOfCode[tidy.codes[row] + 1];
  return { name, codes, count: commonest.length + 2, labels: commonest.map((code) => tidy.labels[code]) };
}
