import { EigenvalueDecomposition, inverse, Matrix } from 'ml-matrix';
import { InputError, quoteList } from '../../errors';
import { massOf, type Amounts } from '../../stats/moments';
import type { GroupChances } from './attribute';

/** One quantity's mean in each group. The estimates rest on the same people, so their errors are correlated. */
export interface GroupMeans {
  readonly means: readonly number[];
  readonly covariance: readonly (readonly number[])[];
  /** The share of each group that has a value at all, and its standard error. */
  readonly among: readonly { readonly share: number; readonly error: number }[];
  /** Kish's effective sample size. */
  readonly sizes: readonly number[];
}

/** Below this, rounding in the data decides the estimates. */
const LEAST_EIGENVALUE = 1e-7;

function inverseGram({ chances, sources }: GroupChances, amounts: Amounts): number[][] {
  const gram = chances.map((first) =>
    chances.map((second) =>
      first.reduce((sum, own, row) => sum + massOf(amounts, row) * own * second[row], 0),
    ),
  );
  const scaled = gram.map((line, a) => line.map((cell, b) => cell / Math.sqrt(gram[a][a] * gram[b][b]) || 0));
  const { realEigenvalues } = new EigenvalueDecomposition(scaled, { assumeSymmetric: true });
  if (!(Math.min(...realEigenvalues) > LEAST_EIGENVALUE)) {
    throw new InputError(
      `The chances in ${quoteList(sources)} vary too little between these people to tell the groups apart.`,
    );
  }
  return inverse(new Matrix(gram)).to2DArray();
}

/**
 * The linear estimator: least squares of a quantity on the chances, with no intercept, whose coefficients are the
 * groups' means. It is unbiased where the chances are calibrated and, within a group, say nothing more of the quantity.
 *
 * People whose value is NaN stay in the regression, since the chances are not calibrated among the others alone. So a
 * mean is the ratio of two coefficients, and its covariance is the delta method's on HC3 robust errors.
 * Each quantity costs O(rows × groups²).
 */
export function linearEstimator(attribute: GroupChances, amounts: Amounts) {
  const { chances } = attribute;
  const { people, weights } = amounts;
  const [count, rowCount] = [chances.length, chances[0].length];
  const inverted = inverseGram(attribute, amounts);
  /** What one person adds to each coefficient, for each unit of the quantity. It may be negative. */
  const signed = new Float64Array(rowCount * count);
  const inflation = new Float64Array(rowCount);
  for (let row = 0; row < rowCount; row++) {
    let leverage = 0;
    for (let group = 0; group < count; group++) {
      let sum = 0;
      for (let other = 0; other < count; other++) sum += inverted[group][other] * chances[other][row];
      signed[row * count + group] = sum * (weights ? weights[row] : 1);
      leverage += signed[row * count + group] * chances[group][row];
    }
    inflation[row] = 1 / Math.max(1 - leverage, 1e-6);
  }

  return (values: Float64Array): GroupMeans => {
    const [totals, shares, squares, shareVariances, errors] = [0, 1, 2, 3, 4].map(
      () => new Float64Array(count),
    );
    for (let row = 0; row < rowCount; row++) {
      if (Number.isNaN(values[row])) continue;
      const copies = people ? people[row] : 1;
      for (let group = 0; group < count; group++) {
        const weight = signed[row * count + group];
        totals[group] += copies * weight * values[row];
        shares[group] += copies * weight;
        squares[group] += copies * weight * weight;
      }
    }
    const means = Array.from(totals, (total, group) => total / shares[group]);
    const products = new Float64Array(count * count);
    for (let row = 0; row < rowCount; row++) {
      const copies = people ? people[row] : 1;
      const hasValue = !Number.isNaN(values[row]);
      let ofTotal = hasValue ? values[row] : 0;
      let ofShare = Number(hasValue);
      for (let group = 0; group < count; group++) {
        ofTotal -= totals[group] * chances[group][row];
        ofShare -= shares[group] * chances[group][row];
      }
      for (let group = 0; group < count; group++) {
        const weight = signed[row * count + group] * inflation[row];
        shareVariances[group] += copies * (weight * ofShare) ** 2;
        errors[group] = (weight * (ofTotal - means[group] * ofShare)) / shares[group];
        for (let other = 0; other <= group; other++)
          products[group * count + other] += copies * errors[group] * errors[other];
      }
    }
    return {
      means,
      covariance: means.map((_, a) => means.map((_, b) => products[Math.max(a, b) * count + Math.min(a, b)])),
      among: Array.from(shares, (share, group) => ({ share, error: Math.sqrt(shareVariances[group]) })),
      sizes: Array.from(shares, (share, group) => share ** 2 / squares[group]),
    };
  };
}
