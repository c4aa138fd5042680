import type { Job } from '../job';
import { identityLink } from '../model/link';
import { structuredModel } from '../model/structured';
import { sumOf, weightedMean, weightedSum, weightedVariance } from '../stats/sums';
import { weightsOf, type Family, type Sample, type Settings } from './learner';
import { logOdds } from './margins';
import { minimiseInRegion, type HessianTimes } from './trust-region';
import { minimise, minimiseSparse, type Objective } from './minimise';

/** Gives one row's loss, and replaces each of its margins by the loss's slope in it. */
type Loss = (margins: Float64Array, truth: number, row: number) => number;

const squaredError: Loss = (margins, truth) => (margins[0] -= truth) ** 2 / 2;

const logLoss: Loss = (margins, truth) => {
  if (margins.length === 1) {
    const margin = margins[0];
    const odds = Math.exp(-Math.abs(margin));
    margins[0] = (margin > 0 ? 1 : odds) / (1 + odds) - truth;
    return Math.log(1 + odds) + Math.max(margin, 0) - truth * margin;
  }
  const largest = Math.max(...margins);
  const own = margins[truth] - largest;
  let total = 0;
  for (let at = 0; at < margins.length; at++) total += margins[at] = Math.exp(margins[at] - largest);
  for (let at = 0; at < margins.length; at++) margins[at] = margins[at] / total - +(at === truth);
  return Math.log(total) - own;
};

/** Each class against the rest. */
const squaredHinge: Loss = (margins, truth) => {
  let loss = 0;
  for (let at = 0; at < margins.length; at++) {
    const sign = truth === (margins.length === 1 ? 1 : at) ? 1 : -1;
    const shortfall = Math.max(0, 1 - sign * margins[at]);
    margins[at] = -2 * sign * shortfall;
    loss += shortfall ** 2;
  }
  return loss;
};

/** The penalties are set against the mean loss. */
interface Problem {
  readonly loss: Loss;
  readonly l2?: number;
  readonly l1?: number;
  /** liblinear penalises the intercept too. */
  readonly isLiblinear?: boolean;
  /** For a solver that is known to stop early on unscaled columns. Without it, the optimum is found. */
  readonly stops?: { mostSteps: number; tolerance: number };
}

/** The value that most cells have, if one does (Boyer and Moore's vote), and how many have another. */
function usualOf(values: Float64Array): { usual: number; others: number } {
  let usual = 0;
  for (let row = 0, lead = 0; row < values.length; row++) {
    if (lead === 0) usual = values[row];
    lead += values[row] === usual ? 1 : -1;
  }
  const othersThan = (value: number) => {
    let count = 0;
    for (let row = 0; row < values.length; row++) count += +(values[row] !== value);
    return count;
  };
  const others = othersThan(usual);
  return others < values.length / 2 ? { usual, others } : { usual: 0, others: othersThan(0) };
}

/** Row by row, each cell's departure from its column's usual value, so that scaled one-hot columns stay sparse. */
function sparseRows({ columns, target }: Sample, hasIntercept: boolean) {
  const found = columns.map(usualOf);
  const count = sumOf(found.map(({ others }) => others));
  const usual = Float64Array.from([...found.map((each) => each.usual), +hasIntercept]);
  const [starts, terms, values] = [
    new Int32Array(target.length + 1),
    new Int32Array(count),
    new Float64Array(count),
  ];
  // Column by column, as the values lie in memory: first to count each row's cells, then to place them.
  for (const [term, column] of columns.entries())
    for (let row = 0, common = usual[term]; row < column.length; row++)
      starts[row + 1] += +(column[row] !== common);
  for (let row = 0; row < target.length; row++) starts[row + 1] += starts[row];
  const ends = starts.slice();
  for (const [term, column] of columns.entries())
    for (let row = 0, common = usual[term]; row < column.length; row++) {
      if (column[row] === common) continue;
      terms[ends[row]] = term;
      values[ends[row]++] = column[row] - common;
    }
  return { starts, terms, values, usual };
}

/** Of the coefficients, margin by margin, each ending in its intercept. */
function objectiveOf(
  sample: Sample,
  problem: Problem,
  marginCount: number,
  hasIntercept: boolean,
): Objective {
  const [{ starts, terms, values, usual }, { loss: lossOf, l2 = 0 }] = [
    sparseRows(sample, hasIntercept),
    problem,
  ];
  const [{ target }, weights, size] = [sample, weightsOf(sample), sample.columns.length + 1];
  const [total, margins] = [sumOf(weights), new Float64Array(marginCount)];
  return (at) => {
    const gradient = new Float64Array(at.length);
    const bases = margins.map((_, margin) =>
      weightedSum(usual, at.subarray(margin * size, (margin + 1) * size)),
    );
    const slopes = new Float64Array(marginCount);
    let loss = 0;
    for (let row = 0; row < target.length; row++) {
      const end = starts[row + 1];
      for (let margin = 0; margin < marginCount; margin++) {
        let sum = bases[margin];
        for (let cell = starts[row]; cell < end; cell++)
          sum += at[margin * size + terms[cell]] * values[cell];
        margins[margin] = sum;
      }
      loss += weights[row] * lossOf(margins, target[row], row);
      for (let margin = 0; margin < marginCount; margin++) {
        const slope = (weights[row] / total) * margins[margin];
        slopes[margin] += slope;
        for (let cell = starts[row]; cell < end; cell++)
          gradient[margin * size + terms[cell]] += slope * values[cell];
      }
    }
    loss /= total;
    for (let term = 0; term < at.length; term++) {
      gradient[term] += usual[term % size] * slopes[Math.floor(term / size)];
      if (term % size === size - 1 && !problem.isLiblinear) continue;
      loss += (l2 * at[term] ** 2) / 2;
      gradient[term] += l2 * at[term];
    }
    return { at, loss, gradient };
  };
}

/** As liblinear fits one margin. The Hessian's product is the gradient of a weighted sum of squared margins. */
function asLiblinear(
  objective: Objective,
  sample: Sample,
  problem: Problem,
  hasIntercept: boolean,
  job: Job,
) {
  const [{ target, columns }, { loss, l2 = 0, stops }] = [sample, problem];
  const [curvatures, positives] = [new Float64Array(target.length), sumOf(target)];
  const note: Loss = (margins, truth, row) => {
    const chance = 1 / (1 + Math.exp(-margins[0]));
    curvatures[row] = loss === logLoss ? chance * (1 - chance) : 2 * +((2 * truth - 1) * margins[0] < 1);
    return 0;
  };
  const [noting, bending] = [note, ((margins, _, row) => (margins[0] *= curvatures[row])) as Loss].map(
    (own) => objectiveOf(sample, { ...problem, loss: own }, 1, hasIntercept),
  );
  const hessianAt = (at: Float64Array): HessianTimes => {
    noting(at);
    return (vector) => bending(vector).gradient;
  };
  const tolerance =
    (stops!.tolerance * Math.max(1, Math.min(positives, target.length - positives))) / target.length;
  return minimiseInRegion(
    objective,
    hessianAt,
    columns.length + 1,
    { ...stops!, tolerance, scale: 1 / l2 },
    job,
  );
}

/** Searches among the coefficients of standardised columns and target, where the optimum is near. */
async function optimum(
  objective: Objective,
  sample: Sample,
  problem: Problem,
  count: number,
  isCentred: boolean,
  job: Job,
) {
  const [weights, size, { l1 = 0, l2 = 0 }] = [weightsOf(sample), sample.columns.length + 1, problem];
  const means = [...sample.columns.map((values) => (isCentred ? weightedMean(values, weights) : 0)), 0];
  const spreads = [
    ...sample.columns.map((values) => Math.sqrt(weightedVariance(values, weights) + l2)),
    1,
  ].map((spread, term) => (spread > 1e-9 * Math.abs(means[term]) ? spread : Infinity));
  const unit = (sample.classCount === 0 && Math.sqrt(weightedVariance(sample.target, weights))) || 1;
  const interceptOf = (term: number) => term - (term % size) + size - 1;
  const raw = (standard: Float64Array) => {
    const at = standard.map((value, term) => (unit * value) / spreads[term % size]);
    for (let term = 0; term < at.length; term++) at[interceptOf(term)] -= at[term] * means[term % size];
    return at;
  };
  const standardised: Objective = (at) => {
    const { loss, gradient } = objective(raw(at));
    const slope = (value: number, term: number) =>
      (value - means[term % size] * gradient[interceptOf(term)]) / spreads[term % size] / unit;
    return { at, loss: loss / unit ** 2, gradient: gradient.map(slope) };
  };
  const penalties = new Float64Array(count).map((_, term) =>
    term === interceptOf(term) && !problem.isLiblinear ? 0 : l1 / spreads[term % size] / unit,
  );
  return raw(
    await (l1 > 0
      ? minimiseSparse(standardised, penalties, job)
      : minimise(standardised, count, { mostSteps: 500, tolerance: 1e-7 }, job)),
  );
}

const linear = (read: (settings: Settings, totalWeight: number) => Problem): Family => ({
  passes: () => 100,
  async fit(sample, settings, outline, job) {
    const [problem, hasIntercept] = [
      read(settings, sumOf(weightsOf(sample))),
      settings.get('fit_intercept') !== false,
    ];
    const [{ outputCount, inputs }, size] = [outline, sample.columns.length + 1];
    const objective = objectiveOf(sample, problem, outputCount, hasIntercept);
    const found = await (!problem.stops || (problem.isLiblinear && outputCount > 1)
      ? optimum(objective, sample, problem, outputCount * size, hasIntercept, job)
      : problem.isLiblinear
        ? asLiblinear(objective, sample, problem, hasIntercept, job)
        : minimise(objective, outputCount * size, problem.stops, job));
    const lines = Array.from({ length: outputCount }, (_, margin) =>
      found.subarray(margin * size, (margin + 1) * size),
    );
    const [base, weights] = [
      Float64Array.from(lines, (line) => line[size - 1]),
      lines.map((line) => line.subarray(0, -1)),
    ];
    const givesMargins = problem.loss === squaredHinge;
    return structuredModel({
      ...outline,
      ...(givesMargins && { threshold: Number.MIN_VALUE }),
      structure: {
        features: inputs.map((_, input) => ({ input })),
        predictor: { kind: 'linear', base, weights },
        ...(givesMargins ? { link: identityLink, scale: 'margin' } : logOdds(outline)),
      },
    });
  },
});

const MOST_STEPS = 2000;

export const LOGISTIC = linear((settings, totalWeight) => {
  const [penalty, solver = 'lbfgs'] = [settings.get('penalty'), settings.get('solver')];
  const strength = penalty === null || penalty === 'none' ? 0 : 1 / (settings.number(1, 'C') * totalWeight);
  const share = penalty === 'l1' ? 1 : penalty === 'l2' ? 0 : settings.number(0, 'l1_ratio');
  const stops = {
    mostSteps: Math.min(MOST_STEPS, settings.number(100, 'max_iter')),
    tolerance: settings.number(1e-4, 'tol'),
  };
  return {
    loss: logLoss,
    l1: share * strength,
    l2: (1 - share) * strength,
    isLiblinear: solver === 'liblinear',
    stops: (solver === 'lbfgs' || solver === 'liblinear') && share === 0 ? stops : undefined,
  };
});

export const UNPENALISED_LOGISTIC = linear(() => ({ loss: logLoss }));
export const LEAST_SQUARES = linear(() => ({ loss: squaredError }));
export const RIDGE = linear((settings, totalWeight) => ({
  loss: squaredError,
  l2: settings.number(1, 'alpha') / totalWeight,
}));

export const elasticNet = (usualShare: number): Family =>
  linear((settings) => {
    const [strength, share] = [settings.number(1, 'alpha'), settings.number(usualShare, 'l1_ratio')];
    return { loss: squaredError, l1: share * strength, l2: (1 - share) * strength };
  });

export const LINEAR_SVC = linear((settings, totalWeight) => ({
  loss: squaredHinge,
  l2: 1 / (settings.number(1, 'C') * totalWeight),
  isLiblinear: true,
  stops: { mostSteps: settings.number(1000, 'max_iter'), tolerance: settings.number(1e-4, 'tol') },
}));

/** For the linear classifiers whose own solvers are not followed. */
export const WIDEST_MARGIN = linear((_, totalWeight) => ({ loss: squaredHinge, l2: 1 / totalWeight }));
