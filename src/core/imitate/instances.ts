// Learners that keep their rows, or just their moments.
import { neighboursModel } from '../model/instances/neighbours';
import { linearFormOf, supportVectorModel, type KernelFunction } from '../model/instances/support-vectors';
import { requireNumber } from '../model/features';
import { eachMargin, sigmoid } from '../model/link';
import type { Feature } from '../model/model';
import { structuredModel } from '../model/structured';
import { countTo, rowsWhere } from '../stats/indices';
import { sampleRows, seededRandom } from '../stats/random';
import { weightedMean, weightedVariance } from '../stats/sums';
import { classTotals, rowByRow, sampleAt, weightsOf, type Family, type Sample } from './learner';
import { logOdds } from './margins';
import { solveDual } from './smo';

const keptRows = (sample: Sample) => ({
  count: sample.target.length,
  width: sample.columns.length,
  values: rowByRow(sample),
});

export const NEIGHBOURS: Family = {
  passes: (_, { target }) => target.length / 100,
  fit: (sample, settings, outline) =>
    Promise.resolve(
      neighboursModel(outline, {
        rows: keptRows(sample),
        targets: sample.target,
        neighbourCount: Math.min(settings.number(5, 'n_neighbors'), sample.target.length),
        power: { manhattan: 1, euclidean: 2 }[settings.get('metric') as string] ?? settings.number(2, 'p'),
        weighsByDistance: settings.get('weights') === 'distance',
      }),
    ),
};

/** A normal density's log is linear in a column and its square. */
export const GAUSSIAN_BAYES: Family = {
  passes: () => 1,
  fit(sample, settings, outline) {
    const [{ columns, target }, all] = [sample, weightsOf(sample)];
    const smoothing =
      settings.number(1e-9, 'var_smoothing') *
      Math.max(...columns.map((values) => weightedVariance(values, all)));
    const lines = Array.from(classTotals(sample), (total, label) => {
      const weights = all.map((weight, row) => (target[row] === label ? weight : 0));
      let base = Math.log(total);
      const terms = columns.flatMap((values) => {
        const [mean, variance] = [
          weightedMean(values, weights),
          weightedVariance(values, weights) + smoothing,
        ];
        base -= (Math.log(variance) + mean ** 2 / variance) / 2;
        return [mean / variance, -0.5 / variance];
      });
      return Float64Array.of(...terms, base);
    });
    const margins = lines.length > 2 ? lines : [lines[1].map((value, term) => value - lines[0][term])];
    const features = columns.flatMap((_, input): Feature[] => [
      { input },
      { input, encode: (cell) => requireNumber(cell) ** 2 },
    ]);
    const [base, weights] = [
      Float64Array.from(margins, (line) => line.at(-1)!),
      margins.map((line) => line.subarray(0, -1)),
    ];
    const predictor = { kind: 'linear', base, weights } as const;
    return Promise.resolve(
      structuredModel({ ...outline, structure: { features, predictor, ...logOdds(outline) } }),
    );
  },
};

/** The work grows with the square of the rows. Fewer, each costing more when wrong, give much the same boundary. */
const MOST_SUPPORT_ROWS = 6000;

export const SUPPORT_VECTORS: Family = {
  passes: (_, { target }) => Math.min(target.length, MOST_SUPPORT_ROWS) / 4,
  async fit(whole, settings, outline, job) {
    const sample = sampleAt(whole, sampleRows(seededRandom(0), whole.target.length, MOST_SUPPORT_ROWS));
    const [rows, name, gamma] = [keptRows(sample), settings.get('kernel'), settings.get('gamma')];
    const spread =
      gamma === 'auto'
        ? 1
        : weightedVariance(
            rows.values,
            rows.values.map(() => 1),
          ) || 1;
    const kernel: KernelFunction =
      name === 'linear'
        ? { name: 'poly', gamma: 1, offset: 0, degree: 1 }
        : {
            name: name === 'poly' || name === 'sigmoid' ? name : 'rbf',
            gamma: settings.number(1 / (rows.width * spread), 'gamma'),
            offset: settings.number(0, 'coef0'),
            degree: settings.number(3, 'degree'),
          };
    const cost = (settings.number(1, 'C') * whole.target.length) / rows.count;
    const signs = sample.target.map((label) => 2 * label - 1);
    const { duals, intercept } = await solveDual(
      rows,
      kernel,
      signs,
      weightsOf(sample).map((weight) => weight * cost),
      job,
    );
    const kept = rowsWhere(rows.count, (row) => duals[row] !== 0);
    const vectors = {
      rows: keptRows(sampleAt(sample, kept)),
      groupEnds: Int32Array.of(kept.length),
      weights: Float64Array.from(kept, (row) => duals[row]),
      intercepts: Float64Array.of(intercept),
    };
    // Its decisions follow the margin either way, and Platt's slope is near 2 where the margin is of any use.
    const hasProbabilities = settings.get('probability') === true;
    const link = eachMargin(hasProbabilities ? (margin) => sigmoid(2 * margin) : Number);
    const parts = hasProbabilities ? outline : { ...outline, threshold: Number.MIN_VALUE };
    if (name !== 'linear') return supportVectorModel(parts, vectors, kernel, link);
    const features = [...countTo(rows.width)].map((input) => ({ input }));
    return structuredModel({
      ...parts,
      structure: { features, predictor: linearFormOf(vectors), link, scale: 'margin' },
    });
  },
};
