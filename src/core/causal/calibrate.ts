import { clamp } from '../stats/clamp';
import { weightedMean, weightedSum } from '../stats/sums';
import type { LittleBags, RowEffects } from './little-bags';
import { momentsAt, solve, solveCautiously, type Moments } from './moments';

/** Never 0, which would erase the order of the rows. */
const SLOPES = { least: 0.1, most: 1.5 };

/** The line that best predicts the `rows`' effects from their `predicted` ones: `average + slope × (predicted − centre)`. */
export function bestLinearPredictor(moments: Moments, predicted: (row: number) => number, rows: Int32Array) {
  const { exposure, response } = momentsAt(moments, rows);
  const average = solve({ exposure, response }).value;
  const predictions = Float64Array.from(rows, predicted);
  const centre = weightedMean(predictions, exposure);
  const deviations = predictions.map((prediction) => prediction - centre);
  const squares = deviations.map((deviation) => deviation * deviation);
  const slope = solveCautiously({
    exposure: squares.map((square, at) => square * exposure[at]),
    response: deviations.map((deviation, at) => deviation * (response[at] - average * exposure[at])),
  });
  return { average, centre, slope, spread: weightedSum(squares, exposure) };
}

/**
 * A forest flattens strong differences in effect and invents weak ones. So each reading is stretched or
 * shrunk to fit out of bag, and the one with the least R-loss (Nie and Wager, 2021) is kept.
 */
export function bestCalibrated(
  readings: readonly LittleBags[],
  moments: Moments,
  learning: Int32Array,
): RowEffects {
  const fits = readings.map((reading) => {
    const line = bestLinearPredictor(moments, (example) => reading.effectAt(example), learning);
    const best = line.slope.value || 0;
    const stretch = clamp(best, SLOPES.least, SLOPES.most);
    return { ...line, reading, stretch, gain: line.spread * stretch * (2 * best - stretch) };
  });
  const { reading, average, centre, stretch } = fits.reduce((best, fit) =>
    fit.gain > best.gain ? fit : best,
  );
  const { values } = reading.effects();
  const { standardErrors } = readings.at(-1)!.effects();
  return {
    values: values.map((value) => average + stretch * (value - centre)),
    // Smoothing and shrinking trade noise for bias, so they earn no narrower interval than the finest reading's.
    standardErrors,
  };
}
