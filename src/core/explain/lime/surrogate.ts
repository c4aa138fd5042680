import { CholeskyDecomposition, Matrix } from 'ml-matrix';

/** The made-up rows as LIME sees them from one real row. */
export interface Neighbourhood {
  readonly scores: Float64Array;
  /** Per column: a made-up row is alike to the real one there when its key is the real one's own. */
  readonly alike: readonly { readonly keys: Float64Array; readonly own: number | undefined }[];
  readonly ownScore: number;
}

export interface Surrogate {
  readonly intercept: number;
  readonly weights: number[];
  /** The share of the scores' weighted variance that it accounts for; null when they do not vary. */
  readonly r2: number | null;
}

/** The penalty of the `lime` package's ridge regression. */
const RIDGE = 1;

/** Per made-up row, the columns in which it is alike, ascending. The real row comes last, alike in all. */
function alikeColumns({ scores, alike }: Neighbourhood) {
  const width = alike.length;
  const counts = new Int32Array(scores.length + 1);
  const columns = new Int16Array(counts.length * width);
  alike.forEach(({ keys, own = Infinity }, column) => {
    const isMissing = Number.isNaN(own);
    for (let row = 0; row < keys.length; row++) {
      // Written always and kept only on a match, since a branch here could not be predicted.
      columns[row * width + counts[row]] = column;
      counts[row] += +(isMissing ? Number.isNaN(keys[row]) : keys[row] === own);
    }
    columns[scores.length * width + counts[scores.length]++] = column;
  });
  return { counts, columns };
}

/**
 * Weighted ridge regression of the score on "is alike" indicators, from their sparse co-occurrences.
 * `closeness` weighs a made-up row by the number of columns in which it is alike.
 */
export function fitSurrogate(neighbourhood: Neighbourhood, closeness: (same: number) => number): Surrogate {
  const { scores, alike, ownScore } = neighbourhood;
  const width = alike.length;
  const { counts, columns } = alikeColumns(neighbourhood);
  const kernel = Float64Array.from({ length: width + 1 }, (_, same) => closeness(same));
  const together = new Float64Array(width * width);
  const withScore = new Float64Array(width);
  let total = 0;
  let sum = 0;
  let squares = 0;
  for (let row = 0; row < counts.length; row++) {
    const weight = kernel[counts[row]];
    // Measured from the real row's score, so that large scores lose no precision.
    const score = row < scores.length ? scores[row] - ownScore : 0;
    total += weight;
    sum += weight * score;
    squares += weight * score * score;
    for (let start = row * width, i = start; i < start + counts[row]; i++) {
      withScore[columns[i]] += weight * score;
      for (let line = columns[i] * width, j = start; j <= i; j++) together[line + columns[j]] += weight;
    }
  }
  const means = withScore.map((_, i) => together[i * width + i] / total);
  const covariances = withScore.map((value, i) => value - means[i] * sum);
  const system = Matrix.eye(width, width, RIDGE);
  for (let i = 0; i < width; i++) {
    for (let j = 0; j <= i; j++) {
      const value = system.get(i, j) + together[i * width + j] - total * means[i] * means[j];
      system.set(i, j, value).set(j, i, value);
    }
  }
  const weights = new CholeskyDecomposition(system).solve(Matrix.columnVector(covariances)).getColumn(0);
  const dot = (other: ArrayLike<number>) => weights.reduce((all, weight, i) => all + weight * other[i], 0);
  const variance = squares - (sum * sum) / total;
  return {
    intercept: ownScore + sum / total - dot(means),
    weights,
    r2: variance > 0 ? (dot(covariances) + RIDGE * dot(weights)) / variance : null,
  };
}
