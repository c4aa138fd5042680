import type { Rate } from '../stats/interval';
import { Z_95 } from '../stats/normal';
import { sumOf } from '../stats/sums';
import { labelledTotal, type Confusion } from './confusion';
import type { Mean } from './means';

/** Speicher and others' (2018) benefit for each cell: 1 if decided rightly, 2 if wrongly favoured, 0 if wrongly not. */
export const BENEFITS = [1, 2, 0, 1];

/** Each index is `of(mean of term(benefit), mean benefit)`. The rest are derivatives, for its interval. */
const INDICES = {
  theil: {
    term: (b: number) => (b > 0 ? b * Math.log(b) : 0),
    slope: (b: number) => (b > 0 ? Math.log(b) + 1 : 0),
    bend: (b: number) => (b > 0 ? 1 / b : 0),
    of: (term: number, mean: number) => term / mean - Math.log(mean),
    byTerm: (mean: number) => 1 / mean,
    byMean: (term: number, mean: number) => -term / mean ** 2 - 1 / mean,
  },
  generalizedEntropy: {
    term: (b: number) => b * b,
    slope: (b: number) => 2 * b,
    bend: () => 2,
    of: (term: number, mean: number) => (term / mean ** 2 - 1) / 2,
    byTerm: (mean: number) => 0.5 / mean ** 2,
    byMean: (term: number, mean: number) => -term / mean ** 3,
  },
};

type Index = keyof typeof INDICES;

/** How unevenly benefit falls among all people, and how much of that lies between the groups. */
export type Inequality = Record<Index, { readonly overall: Rate; readonly betweenGroups: Rate }>;

/** The matrix must have the favourable outcome as its positive class. */
export function meanBenefit({ cells, squares }: Confusion): Mean | undefined {
  const total = labelledTotal(cells);
  if (total === 0) return undefined;
  const value = sumOf(BENEFITS.map((benefit, cell) => benefit * cells[cell])) / total;
  const size = total ** 2 / labelledTotal(squares);
  // One imagined error keeps a small group without any from looking certain.
  const spread = sumOf(BENEFITS.map((benefit, cell) => (benefit - value) ** 2 * cells[cell])) / total;
  return { value, size: Math.max(size, 2), variance: spread + 1 / size };
}

/**
 * With the delta method's interval on the scale of the square root, where it is nearly symmetric.
 * Noise alone makes group means differ, so the lower end is taken after subtracting that share.
 */
function indexOf(index: Index, groups: readonly Confusion[], isBetween: boolean): Rate {
  const { term, slope, bend, of, byTerm, byMean } = INDICES[index];
  const total = sumOf(groups.map(({ cells }) => labelledTotal(cells)));
  const parts = groups.flatMap((group) => {
    const ofGroup = meanBenefit(group)?.value;
    if (ofGroup === undefined) return [];
    return BENEFITS.map((benefit, cell) => ({
      benefit,
      counted: isBetween ? ofGroup : benefit,
      share: group.cells[cell] / total,
      square: group.squares[cell] / total ** 2,
      groupShare: labelledTotal(group.cells) / total,
    }));
  });
  type Part = (typeof parts)[number];
  const over = (value: (part: Part) => number) => sumOf(parts.map(value));
  const mean = over(({ share, benefit }) => share * benefit);
  if (!(mean > 0)) return { value: null, reason: 'nobody has any benefit' };
  const meanTerm = over(({ share, counted }) => share * term(counted));
  const value = Math.max(0, of(meanTerm, mean));
  const influence = ({ benefit, counted }: Part) =>
    byTerm(mean) * (term(counted) + slope(counted) * (benefit - counted) - meanTerm) +
    byMean(meanTerm, mean) * (benefit - mean);
  const variance = over((part) => part.square * influence(part) ** 2);
  const noise =
    (byTerm(mean) / 2) *
    over(
      ({ square, benefit, counted, groupShare }) =>
        square * bend(counted) * (benefit - counted) ** 2 * (1 / groupShare - 1),
    );
  const reach = Z_95 * Math.sqrt(value > 1e-15 ? variance / (4 * value) : noise);
  return {
    value,
    low: Math.max(0, Math.sqrt(Math.max(0, value - noise)) - reach) ** 2,
    high: (Math.sqrt(value) + reach) ** 2,
  };
}

/** The Theil index, and the generalised entropy index with α = 2. */
export function inequalityOf(groups: readonly Confusion[]): Inequality {
  const both = (index: Index) => ({
    overall: indexOf(index, groups, false),
    betweenGroups: indexOf(index, groups, true),
  });
  return { theil: both('theil'), generalizedEntropy: both('generalizedEntropy') };
}
