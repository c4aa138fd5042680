// A class's log-likelihood is a sum over the columns, so these are linear models of each column's own term.
import { InputError } from '../../../core/errors';
import { requireNumber } from '../../../core/model/features';
import type { Feature } from '../../../core/model/model';
import { classMeansWitness } from '../../../core/proof/statistics';
import { sumOf, weightedMean } from '../../../core/stats/sums';
import { corrupt } from '../../pickle/limits';
import { asArray, type PyObject } from '../../pickle/values';
import { checkWidth, describeLane } from '../frame';
import { logOddsOutput, outlineOf, readingOf, type EstimatorReader, type Outline } from './reading';

interface Likelihood {
  readonly logPriors: Float64Array;
  /** What one column's value adds for one class. */
  term(this: void, value: number, input: number, label: number): number;
  /** The first class's mean of each column, after `counted`. */
  readonly means: Float64Array;
  readonly counted?: (value: number) => number;
  readonly trainedOn?: (input: number) => { mean: number; deviation: number };
}

const bayesReader =
  (
    likelihoodOf: (estimator: PyObject, outline: Outline, classCount: number) => Likelihood,
  ): EstimatorReader =>
  (estimator) => {
    const outline = outlineOf(estimator);
    const { inputs, outputCount, task } = outline;
    const classCount = estimator.list('classes_').length;
    const { logPriors, term, means, counted, trainedOn } = likelihoodOf(estimator, outline, classCount);
    /** What all classes share moves no probability, so it is taken out. */
    const margin = (of: (label: number) => number, output: number) => {
      if (task === 'binary') return of(1) - of(0);
      let total = 0;
      for (let label = 0; label < classCount; label++) total += of(label);
      return of(output) - total / classCount;
    };
    estimator.allowance.spend(checkWidth(inputs.length * outputCount) * outputCount);
    const base = new Float64Array(outputCount).map((_, output) =>
      margin((label) => logPriors[label], output),
    );
    const features = inputs.flatMap((_, input) =>
      Array.from(base, (_, output): Feature => ({
        input,
        encode(cell) {
          const value = requireNumber(cell);
          return Number.isNaN(value) ? NaN : margin((label) => term(value, input, label), output);
        },
      })),
    );
    const weights = Array.from(base, (_, output) =>
      Float64Array.from(features, (_, feature) => Number(feature % outputCount === output)),
    );
    return readingOf(
      {
        ...outline,
        inputs: inputs.map((input, at) => ({ ...input, trainedOn: trainedOn?.(at) })),
        witnesses: [classMeansWitness(means, estimator.numbers('class_count_')[0], counted)],
      },
      { features, predictor: { kind: 'linear', base, weights, onlyAdds: true }, ...logOddsOutput(outline) },
    );
  };

export const readGaussianBayes = bayesReader((estimator, { inputs: { length: width } }, classCount) => {
  const [means, variances] = ['theta_', 'var_'].map((name) => estimator.numbers(name, classCount * width));
  const [logVariances, counts] = [variances.map(Math.log), estimator.numbers('class_count_', classCount)];
  return {
    logPriors: estimator.numbers('class_prior_', classCount).map(Math.log),
    term(value, input, label) {
      const at = label * width + input;
      return -(logVariances[at] + (value - means[at]) ** 2 / variances[at]) / 2;
    },
    means: means.subarray(0, width),
    trainedOn(input) {
      const own = counts.map((_, label) => means[label * width + input]);
      const mean = weightedMean(own, counts);
      const squares = own.map((each, label) => variances[label * width + input] + (each - mean) ** 2);
      return { mean, deviation: Math.sqrt(weightedMean(squares, counts)) };
    },
  };
});

/** MultinomialNB, ComplementNB and BernoulliNB. */
export const readCountingBayes = bayesReader((estimator, { inputs: { length: width } }, classCount) => {
  const [logShares, counts] = ['feature_log_prob_', 'feature_count_'].map((name) =>
    estimator.numbers(name, classCount * width),
  );
  const [size] = estimator.numbers('class_count_');
  const shared = {
    logPriors:
      estimator.type.name === 'ComplementNB'
        ? new Float64Array(classCount)
        : estimator.numbers('class_log_prior_', classCount),
    means: counts.subarray(0, width).map((count) => count / size),
  };
  if (estimator.type.name !== 'BernoulliNB')
    return { ...shared, term: (value, input, label) => value * logShares[label * width + input] };
  const cut = estimator.get('binarize') === undefined ? undefined : estimator.number('binarize');
  const counted = (value: number) => (cut === undefined ? value : Number(value > cut));
  const logRests = logShares.map((logShare) => Math.log(1 - Math.exp(logShare)));
  return {
    ...shared,
    counted,
    term(value, input, label) {
      const at = label * width + input;
      return logRests[at] + counted(value) * (logShares[at] - logRests[at]);
    },
  };
});

export const readCategoricalBayes = bayesReader((estimator, { inputs }, classCount) => {
  const [logShares, counts] = ['feature_log_prob_', 'category_count_'].map((name) =>
    estimator.list(name).map((table) => asArray(table).numbers()),
  );
  if (logShares.length !== inputs.length) throw corrupt('a CategoricalNB lacks counts');
  return {
    logPriors: estimator.numbers('class_log_prior_', classCount),
    term(value, input, label) {
      const [code, codeCount] = [Math.trunc(value), logShares[input].length / classCount];
      if (code >= 0 && code < codeCount) return logShares[input][label * codeCount + code];
      throw new InputError(
        `${describeLane(inputs[input])} gives ${value}, but the model's CategoricalNB knows only 0 to ${codeCount - 1}.`,
      );
    },
    counted: Math.trunc,
    means: Float64Array.from(counts, (table) => {
      const own = table.subarray(0, table.length / classCount);
      return sumOf(own.map((count, code) => count * code)) / sumOf(own);
    }),
  };
});
