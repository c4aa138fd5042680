import { fisherExact } from '../stats/fisher';
import { tidyText } from '../table/cells';
import { confusionByGroup, FP, type Decisions } from './confusion';
import { MISSING_GROUP, type Grouping } from './groups';
import type { Outcomes } from './outcomes';
import { rank, valuesAt } from './ranking';

/** 6 RCNY § 5-301(d) lets an auditor leave a category with less than this share out of the impact ratios. */
const SMALL_SHARE = 0.02;
const UNKNOWN =
  /^(unknown|undisclosed|unspecified|not (specified|disclosed|stated|provided)|(declined?|prefer not)( to .*)?)$/;

export interface Category {
  readonly values: readonly string[];
  readonly n: number;
  readonly favoured: number;
  readonly rate: number;
  /** It is under 2% of the people. */
  readonly small: boolean;
  /** Its rate over the highest category's; null where `reason` says why not. */
  readonly impactRatio: number | null;
  readonly reason?: string;
  /** Against the highest category, each test by itself: the pooled two-sample Z, and Fisher's two-sided p. */
  readonly z?: number;
  readonly fisherP?: number;
}

export interface ImpactTable {
  readonly columns: readonly string[];
  readonly categories: readonly Category[];
  /** The category with the highest rate, as an index. */
  readonly highest?: number;
  /** People left out because their category is unknown. */
  readonly unknown: number;
}

const isUnknown = (value: string) => value === MISSING_GROUP || UNKNOWN.test(tidyText(value));

type Count = Pick<Category, 'n' | 'favoured' | 'rate'>;

function pooledZ(a: Count, b: Count): number {
  const pooled = (a.favoured + b.favoured) / (a.n + b.n);
  return a.rate === b.rate ? 0 : (a.rate - b.rate) / Math.sqrt(pooled * (1 - pooled) * (1 / a.n + 1 / b.n));
}

/** `decided` is 1 for the favourable outcome. The rules count people, so there are no weights. */
export function impactTable(
  { decided, people }: Pick<Decisions, 'decided' | 'people'>,
  grouping: Grouping,
  excludeSmall: boolean,
): ImpactTable {
  const counts = confusionByGroup({ decided, people }, grouping)
    .map(({ people: n, cells }, group) => ({
      values: grouping.values[group],
      n,
      favoured: cells[FP],
      rate: cells[FP] / n,
    }))
    .filter(({ n }) => n > 0);
  const headCount = (some: readonly Count[]) => some.reduce((all, { n }) => all + n, 0);
  const everyone = headCount(counts);
  const known = counts
    .filter(({ values }) => !values.some(isUnknown))
    .map((count) => ({ ...count, small: count.n / everyone < SMALL_SHARE }));
  const compared = known.filter(({ small }) => !(excludeSmall && small));
  const top = compared.toSorted((a, b) => b.rate - a.rate || b.n - a.n).at(0);
  return {
    columns: grouping.columns,
    categories: known.map((category) => {
      if (!top || (excludeSmall && category.small))
        return { ...category, impactRatio: null, reason: 'excluded as under 2%' };
      if (top.rate === 0) return { ...category, impactRatio: null, reason: 'nobody is favoured' };
      if (category === top) return { ...category, impactRatio: 1 };
      return {
        ...category,
        impactRatio: category.rate / top.rate,
        z: pooledZ(category, top),
        fisherP: fisherExact(category.favoured, category.n, top.favoured, top.n),
      };
    }),
    highest: top && known.indexOf(top),
    unknown: everyone - headCount(known),
  };
}

/** The median of everyone's scores, and who is strictly on its favourable side. */
export function beyondMedian(
  scores: Float64Array,
  people: Float64Array | undefined,
  adverse: boolean,
): { median: number; decided: Outcomes } {
  // Counts are whole, so a hair under half finds the lower of two middle values.
  const [lower, upper] = valuesAt(rank(scores, { people }), [0.5 - 1e-13, 0.5], { people });
  const median = (lower + upper) / 2;
  const decided = new Int8Array(scores.length).map((_, row) =>
    Number.isNaN(scores[row]) ? -1 : Number(adverse ? scores[row] < median : scores[row] > median),
  );
  return { median, decided };
}
