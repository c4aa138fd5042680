// The search for a less discriminatory alternative. It sees only inner folds; see docs/mitigation.md.
import type { Change } from './methods';
import type { Parity, Selected } from './parity';
import { exponentiatedGradient, gridSearch, plainGains, type Oracle, type Response } from './reductions';

/** A way to train, as it fares on rows that it was not trained on. */
export interface Candidate {
  readonly changes: readonly Change[];
  readonly selected: Selected;
  readonly utility: number;
  /** Whether another attribute's gap clearly widens. */
  readonly harms: boolean;
}

export interface SearchSpace {
  /** Made in every candidate. */
  readonly required: readonly Change[];
  /** Each is tried by itself, and the best of them with reductions. */
  readonly alternatives: readonly Change[];
  readonly takesWeights: boolean;
}

/** Less utility than this is not worth another change. */
const LEAST_GAIN = 0.002;

class BudgetSpent extends Error {}

export const weighing = (gains: readonly number[]): Change => ({
  kind: 'costs',
  models: [{ gains, share: 1 }],
});
const gainsOf = ({ changes }: Candidate) =>
  changes.find((change) => change.kind === 'costs')?.models[0].gains;
const gapOf = (parity: Parity, { selected }: Candidate) => parity.gap(selected);
const best = <Item>(items: readonly Item[], worth: (item: Item) => number) =>
  items.toSorted((a, b) => worth(b) - worth(a)).at(0);

/** Tries at most `budget` ways to train, the most promising first, and returns them all. `least` is the utility to keep. */
export async function searchChanges(
  parity: Parity,
  { required, alternatives, takesWeights }: SearchSpace,
  judge: (changes: readonly Change[]) => Promise<Candidate>,
  { budget, least }: { budget: number; least: number },
): Promise<Candidate[]> {
  const tried: Candidate[] = [];
  const attempt = async (changes: readonly Change[]) => {
    if (tried.length >= budget) throw new BudgetSpent();
    tried.push(await judge(changes));
    return tried[tried.length - 1];
  };
  const reduce = ({ changes, selected }: Candidate, method: typeof gridSearch) => {
    const oracle: Oracle<Response> = async (gains) => ({
      gains,
      ...(await attempt([...changes, weighing(gains)])),
    });
    return method(parity, { gains: plainGains(parity.cohort.groupCount), selected }, oracle);
  };
  /** Halves the step between the fairest weights that keep the utility and the mildest that do not. */
  const nearLimit = async () => {
    const weighted = tried.filter((each) => gainsOf(each));
    const fairest = best(
      weighted.filter(({ utility }) => utility >= least),
      (each) => -gapOf(parity, each),
    );
    const beyond =
      fairest &&
      best(
        weighted.filter((each) => gapOf(parity, each) < gapOf(parity, fairest)),
        ({ utility }) => utility,
      );
    if (!beyond) return;
    const gains = gainsOf(fairest)!.map((gain, cell) =>
      Number(((gain + gainsOf(beyond)![cell]) / 2).toFixed(4)),
    );
    await attempt([...fairest.changes.slice(0, -1), weighing(gains)]);
  };
  try {
    await attempt(required);
    for (const change of alternatives.slice(0, budget / 2)) await attempt([...required, change]);
    if (!takesWeights) return tried;
    // Weights work through the proxies, by having the model offset them, so those are kept.
    const whole = tried.filter(({ changes }) =>
      changes.slice(required.length).every(({ kind }) => kind === 'settings'),
    );
    const ablest = best(whole, ({ utility, changes }) => utility - LEAST_GAIN * changes.length)!;
    const fairest = best(tried, (each) => each.utility - gapOf(parity, each))!;
    await attempt([...ablest.changes, { kind: 'reweigh' }]);
    await reduce(ablest, gridSearch);
    await nearLimit();
    // With two rates, the grid already lies along the only way to move.
    if (parity.rates.length > 2) await reduce(ablest, exponentiatedGradient);
    if (!whole.includes(fairest)) await reduce(fairest, gridSearch);
  } catch (error) {
    if (!(error instanceof BudgetSpent)) throw error;
  }
  return tried;
}

/**
 * The few that are worth the untouched rows, in order of preference: the fairest within the loss that is allowed,
 * a more cautious one, since a model trained on a fold is easier to match than the real one, and the best trade at any loss, which shows the price.
 */
export function finalistsOf(
  parity: Parity,
  tried: readonly Candidate[],
  plain: Candidate,
  mostLoss: number,
): Candidate[] {
  const fairer = tried.filter((each) => gapOf(parity, each) < gapOf(parity, plain));
  const ablest = Math.max(plain.utility, ...tried.map(({ utility }) => utility));
  const keeping = (least: number) =>
    best(
      fairer.filter(({ utility, harms }) => !harms && utility >= least),
      (each) => each.utility / 2 - gapOf(parity, each),
    );
  const trade = best(fairer, (each) => each.utility / 2 - gapOf(parity, each));
  const bold = keeping(plain.utility - mostLoss);
  const cautious = bold && keeping(Math.max(ablest - 0.7 * mostLoss, bold.utility + mostLoss / 5));
  return [...new Set([bold, cautious, trade])].filter((each) => each !== undefined);
}
