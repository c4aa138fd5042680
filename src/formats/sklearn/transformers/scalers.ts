// The arithmetic follows scikit-learn's order of operations, so that values land on the same side of a split.
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import { InputError } from '../../../core/errors';
import { clamp } from '../../../core/stats/clamp';
import { computed, describeLane, eachLane, type Frame, type TransformerReader } from '../frame';
import type { PyObject } from '../../pickle/values';
import { interpolate } from '../interpolate';
import { savedSince } from '../objects';

/** One number per column, or none when the attribute is None. */
const perColumn = (scaler: PyObject, attribute: string, { lanes }: Frame) =>
  scaler.get(attribute) ? scaler.numbers(attribute, lanes.length) : undefined;

/** What each step of a scaler's arithmetic is rounded by. */
const roundingOf = ({ lanes }: Frame) => (lanes.every(({ isFloat32 }) => isFloat32) ? Math.fround : Number);

export const readStandardScaler: TransformerReader = (scaler, frame) => {
  const [means, variances, scales] = ['mean_', 'var_', 'scale_'].map((name) =>
    perColumn(scaler, name, frame),
  );
  // The means are recorded even when they are not subtracted.
  const centres = scaler.get('with_mean') ? means : undefined;
  const round = roundingOf(frame);
  return eachLane(frame, (lane, column) => {
    const [centre, scale] = [centres?.[column] ?? 0, scales?.[column] ?? 1].map(
      savedSince(scaler, '1.8') ? round : Number,
    );
    const trainedOn = means && { mean: means[column], deviation: variances && Math.sqrt(variances[column]) };
    return computed(lane, (value) => round(round(value - centre) / scale), trainedOn);
  });
};

export const readRobustScaler: TransformerReader = (scaler, frame) => {
  const [centres, scales] = ['center_', 'scale_'].map((name) => perColumn(scaler, name, frame));
  const round = roundingOf(frame);
  return eachLane(frame, (lane, column) =>
    computed(lane, (value) => round(round(value - (centres?.[column] ?? 0)) / (scales?.[column] ?? 1))),
  );
};

export const readMinMaxScaler: TransformerReader = (scaler, frame) => {
  const [scales, shifts, lows, highs] = ['scale_', 'min_', 'data_min_', 'data_max_'].map((name) =>
    scaler.numbers(name, frame.lanes.length),
  );
  const [low, high] = scaler.get('clip') ? scaler.numbers('feature_range', 2) : [-Infinity, Infinity];
  const round = roundingOf(frame);
  return eachLane(frame, (lane, column) =>
    computed(lane, (value) => clamp(round(round(value * scales[column]) + shifts[column]), low, high), {
      min: lows[column],
      max: highs[column],
    }),
  );
};

export const readMaxAbsScaler: TransformerReader = (scaler, frame) => {
  const scales = scaler.numbers('scale_', frame.lanes.length);
  const most = scaler.get('clip') ? 1 : Infinity;
  return eachLane(frame, (lane, column) =>
    computed(lane, (value) => clamp(value / scales[column], -most, most)),
  );
};

export const readBinarizer: TransformerReader = (binarizer, frame) => {
  const threshold = binarizer.number('threshold');
  return eachLane(frame, (lane) =>
    computed(lane, (value) => (Number.isNaN(value) ? NaN : Number(value > threshold))),
  );
};

/** The Box-Cox transform of the number whose logarithm is given. */
const boxCox = (logarithm: number, lambda: number) =>
  Math.abs(lambda) < Number.EPSILON ? logarithm : Math.expm1(lambda * logarithm) / lambda;

const yeoJohnson = (value: number, lambda: number) =>
  value >= 0 ? boxCox(Math.log1p(value), lambda) : -boxCox(Math.log1p(-value), 2 - lambda);

export const readPowerTransformer: TransformerReader = (transformer, frame) => {
  const lambdas = transformer.numbers('lambdas_', frame.lanes.length);
  const isBoxCox = transformer.get('method') === 'box-cox';
  const powered = eachLane(frame, (lane, column) =>
    computed(lane, (value) => {
      if (!isBoxCox) return yeoJohnson(value, lambdas[column]);
      if (value <= 0)
        throw new InputError(`${describeLane(lane)} has ${value}, but Box-Cox takes only positive values.`);
      return boxCox(Math.log(value), lambdas[column]);
    }),
  );
  return transformer.get('standardize')
    ? readStandardScaler(transformer.object('_scaler'), powered)
    : powered;
};

/** scikit-learn's BOUNDS_THRESHOLD. */
const QUANTILE_MARGIN = 1e-7;

export const readQuantileTransformer: TransformerReader = (transformer, frame) => {
  const shares = transformer.numbers('references_');
  const width = frame.lanes.length;
  const table = transformer.numbers('quantiles_', shares.length * width);
  const mirror = (values: Float64Array) => values.map((value) => -value).reverse();
  const mirroredShares = mirror(shares);
  const isNormal = transformer.get('output_distribution') === 'normal';
  const least = QUANTILE_MARGIN - Number.EPSILON;
  return eachLane(frame, (lane, column) => {
    const quantiles = shares.map((_, row) => table[row * width + column]);
    const mirrored = mirror(quantiles);
    const [min, max] = [quantiles[0], quantiles[quantiles.length - 1]];
    const shareOf = (value: number) => {
      if (isNormal ? value - QUANTILE_MARGIN < min : value === min) return 0;
      if (isNormal ? value + QUANTILE_MARGIN > max : value === max) return 1;
      // Interpolating from both ends puts a repeated quantile in the middle of its run.
      return 0.5 * (interpolate(value, quantiles, shares) - interpolate(-value, mirrored, mirroredShares));
    };
    const toNormal = (value: number) => normalQuantile(clamp(shareOf(value), least, 1 - least), 0, 1);
    return computed(lane, isNormal ? toNormal : shareOf, { min, max });
  });
};
