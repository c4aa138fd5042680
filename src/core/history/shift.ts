import gammainc from '@stdlib/math-base-special-gammainc';
import { fisherLowerTail, hitsAndSize } from '../stats/fisher';
import { ALPHA } from '../stats/normal';
import { sumOf } from '../stats/sums';

/** One sample's weight at each distinct value, in ascending order, with the missing cells first. */
export interface Histogram {
  readonly weights: Float64Array;
  /** The effective number of people. */
  readonly size: number;
}

export interface Shift {
  readonly test: 'ks' | 'chi-square';
  readonly statistic: number;
  readonly p: number;
  /** The population stability index. */
  readonly psi: number;
  /** Runs of neighbouring values, or single categories, with each sample's share. Null marks the missing. */
  readonly bins: readonly {
    readonly first: number | null;
    readonly last: number | null;
    readonly reference: number;
    readonly current: number;
  }[];
}

/** Rarer categories are pooled, as the chi-square approximation needs. */
const LEAST_EXPECTED = 5;
const MOST_CATEGORIES = 30;
const NUMBER_BINS = 10;

const sharesOf = ({ weights }: Histogram) => {
  const total = sumOf(weights);
  return weights.map((weight) => weight / total);
};

function chiSquare(a: readonly number[], sizeA: number, b: readonly number[], sizeB: number) {
  const pooled = a.map((share, at) => (share * sizeA + b[at] * sizeB) / (sizeA + sizeB));
  const terms = pooled.flatMap((share, at) => (share > 0 ? [(a[at] - b[at]) ** 2 / share] : []));
  const statistic = (sumOf(terms) * sizeA * sizeB) / (sizeA + sizeB);
  return { statistic, p: terms.length < 2 ? 1 : gammainc(statistic / 2, (terms.length - 1) / 2, true, true) };
}

/** Kolmogorov's limiting distribution. Ties make it conservative. */
function kolmogorovTail(x: number): number {
  if (x < 0.2) return 1;
  let tail = 0;
  for (let k = 1; k <= 100; k++) tail += 2 * (-1) ** (k - 1) * Math.exp(-2 * (k * x) ** 2);
  return Math.min(1, tail);
}

/** An empty bin counts as half a person, which keeps the index finite. */
function stabilityIndex(bins: Shift['bins'], reference: Histogram, current: Histogram): number {
  const term = (bin: Shift['bins'][number]) => {
    const [a, b] = [bin.reference || 0.5 / reference.size, bin.current || 0.5 / current.size];
    return (b - a) * Math.log(b / a);
  };
  return sumOf(bins.map(term));
}

const missingBin = (a: Float64Array, b: Float64Array) =>
  a[0] + b[0] > 0 ? [{ first: null, last: null, reference: a[0], current: b[0] }] : [];

/** `first` and `last` of the bins that pool rare categories: those that the reference lacks, and the others. */
export const [NEW_CATEGORIES, OTHER_CATEGORIES] = [-2, -1];

/** Some values, the commonest first, and their share of the rows. */
export interface Values<Value> {
  readonly values: readonly Value[];
  readonly share: number;
}

/**
 * The values that only one sample has, by their codes. Names and IDs are new in every sample, so the new ones are tested
 * against the reference's share of values seen once, which foretells that (Good, 1953), or twice, for a margin.
 */
export function turnover(reference: Histogram, current: Histogram) {
  const [a, b] = [sharesOf(reference), sharesOf(current)].map((shares) => shares.subarray(1));
  const valuesWhere = (shares: Float64Array, isIn: (code: number) => boolean): Values<number> => {
    const values = [...shares.keys()].filter(isIn).sort((x, y) => shares[y] - shares[x]);
    return { values, share: sumOf(values.map((code) => shares[code])) };
  };
  const unseen = valuesWhere(b, (code) => a[code] === 0 && b[code] > 0);
  const gone = valuesWhere(a, (code) => b[code] === 0 && a[code] * current.size >= LEAST_EXPECTED);
  const rare = sumOf(a.filter((share) => share * reference.size < 2.5));
  const p =
    unseen.share > rare
      ? fisherLowerTail(...hitsAndSize(rare, reference.size), ...hitsAndSize(unseen.share, current.size))
      : 1;
  const isSurprising = unseen.share > 0 && (rare === 0 || p < ALPHA);
  return { p, unseen: isSurprising ? unseen : undefined, gone: gone.share > 0 ? gone : undefined };
}

export function categoryShift(reference: Histogram, current: Histogram): Shift {
  const [a, b] = [sharesOf(reference), sharesOf(current)];
  const [sizeA, sizeB] = [reference.size, current.size];
  const expected = (at: number) =>
    ((a[at] * sizeA + b[at] * sizeB) / (sizeA + sizeB)) * Math.min(sizeA, sizeB);
  const common = [...a.keys()]
    .filter((at) => expected(at) >= LEAST_EXPECTED)
    .sort((x, y) => expected(y) - expected(x))
    .slice(0, MOST_CATEGORIES);
  const bins = common.map((at) => ({
    first: at === 0 ? null : at - 1,
    last: at === 0 ? null : at - 1,
    reference: a[at],
    current: b[at],
  }));
  const pooled = (code: number, isIn: (at: number) => boolean) => {
    const restOf = (shares: Float64Array) =>
      sumOf(shares.filter((_, at) => isIn(at) && !common.includes(at)));
    const bin = { first: code, last: code, reference: restOf(a), current: restOf(b) };
    return bin.reference + bin.current > 0 ? [bin] : [];
  };
  const tested = [...bins, ...pooled(OTHER_CATEGORIES, () => true)];
  const { statistic, p } = chiSquare(
    tested.map((bin) => bin.reference),
    sizeA,
    tested.map((bin) => bin.current),
    sizeB,
  );
  // Pooling would hide new values that are each rare, or that fill a small file.
  const { unseen, p: ofUnseen } = turnover(reference, current);
  const isNew = (at: number) => at > 0 && a[at] === 0;
  const hidden = unseen ? pooled(NEW_CATEGORIES, isNew) : [];
  const all =
    hidden.length > 0 ? [...bins, ...pooled(OTHER_CATEGORIES, (at) => !isNew(at)), ...hidden] : tested;
  return {
    test: 'chi-square',
    statistic,
    p: hidden.length > 0 ? Math.min(1, 2 * Math.min(p, ofUnseen)) : p,
    psi: stabilityIndex(all, reference, current),
    bins: all,
  };
}

/** Kolmogorov–Smirnov on the values that are there, and chi-square on how many are. */
export function numberShift(reference: Histogram, current: Histogram): Shift {
  const [a, b] = [sharesOf(reference), sharesOf(current)];
  const [presentA, presentB] = [sumOf(a.subarray(1)), sumOf(b.subarray(1))];
  const bins: { first: number; last: number; reference: number; current: number }[] = [];
  let statistic = 0;
  let [belowA, belowB] = [0, 0];
  for (let at = 1; at < a.length; at++) {
    if (a[at] + b[at] === 0) continue;
    if (bins.length === 0 || (presentA > 0 && bins[bins.length - 1].reference >= presentA / NUMBER_BINS))
      bins.push({ first: at - 1, last: at - 1, reference: 0, current: 0 });
    const bin = bins[bins.length - 1];
    bin.last = at - 1;
    bin.reference += a[at];
    bin.current += b[at];
    belowA += a[at] / presentA;
    belowB += b[at] / presentB;
    if (presentA > 0 && presentB > 0) statistic = Math.max(statistic, Math.abs(belowA - belowB));
  }
  const size = 1 / (1 / (reference.size * presentA) + 1 / (current.size * presentB));
  const ofValues = kolmogorovTail(statistic * Math.sqrt(size));
  const missing = missingBin(a, b);
  const ofGaps = chiSquare([a[0], presentA], reference.size, [b[0], presentB], current.size).p;
  const all = [...bins, ...missing];
  const p = missing.length > 0 ? Math.min(1, 2 * Math.min(ofValues, ofGaps)) : ofValues;
  return { test: 'ks', statistic, p, psi: stabilityIndex(all, reference, current), bins: all };
}
