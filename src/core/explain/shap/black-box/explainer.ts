// Shapley values against a background are the mean of those against each of its rows. Each baseline
// gets its own coalitions, so sampling errors average out instead of repeating.

import { InputError } from '../../../errors';
import { scaleOfScores } from '../../scorer';
import { partOf, quietly, UNWATCHED, type Job } from '../../../job';
import type { Model } from '../../../model/model';
import { budgetShare } from '../../../model/work';
import { seededRandom, shuffledIndices } from '../../../stats/random';
import { takeRows, type Table } from '../../../table/table';
import { checkAdditivity } from '../additivity';
import { sharedWork } from '../shared-work';
import { summarizeBlocks } from '../summarize';
import { sampledSummary } from '../sampled-summary';
import { calibratedMean, orderByScore, stratifiedDrawer, weightedMean } from '../sampling';
import type { Background, Explainer, ExplainerOptions, Scored } from '../types';
import { baselineValues, scoreHybrids, type Scorer } from './compare';
import { chain, cheapDesign, enumeration } from './design';
import { stackTables } from './hybrids';
import { interactionMatrix } from './interactions';
import { planFor } from './plan';

const MAX_INPUTS = 1000;
/** Model rows for a summary's group means, and as many again for its mean absolute values. */
const SUMMARY_MODEL_ROWS = 400_000;

export function blackBoxExplainer(
  model: Model,
  output: number,
  background: Background,
  { seed, exact: mustBeExact }: ExplainerOptions,
): Explainer {
  const players = model.inputs.length;
  if (players > MAX_INPUTS) {
    throw new InputError(
      `Only trees and linear models are explained past ${MAX_INPUTS} inputs; this model has ${players}.`,
    );
  }
  const share = budgetShare(model);
  const plan = planFor(players, background.rows.rowCount, share);
  const exact = plan.enumerate && plan.wholeBackground;
  if (mustBeExact && !exact) {
    throw new InputError(
      'Exact SHAP values need trees, a linear model, or at most 10 inputs and a small background. This model’s can only be estimated.',
    );
  }
  const score = scorerOf(model, output);

  const prepare = sharedWork(async (job) => {
    const random = seededRandom(seed);
    const scores = await score(background.rows, job);
    const drawBaselines = stratifiedDrawer(orderByScore(scores), background.shares);
    const chosen = plan.wholeBackground
      ? Int32Array.from(scores.keys())
      : drawBaselines(plan.baselineCount, random);
    const design = plan.enumerate ? enumeration(players) : cheapDesign(players, random);
    const inOrder = Int32Array.from({ length: players }, (_, player) => player);
    // The explained row comes first in its source table, and the baselines follow.
    const comparisons = Array.from({ length: chosen.length * plan.repeats }, (_, index) => ({
      row: 0,
      baseline: 1 + Math.floor(index / plan.repeats),
      roles: design.exact ? inOrder : shuffledIndices(random, players),
    }));
    return {
      scores,
      drawBaselines,
      design,
      comparisons,
      base: scores.reduce((sum, value, row) => sum + value * background.shares[row], 0),
      baselines: takeScored({ rows: background.rows, scores }, chosen),
      shares: Float64Array.from(chosen, (row) =>
        plan.wholeBackground ? background.shares[row] : 1 / chosen.length,
      ),
    };
  });

  const rowPart = (job: Job, row: number, rows: Table) =>
    partOf(job, row / rows.rowCount, (row + 1) / rows.rowCount);

  async function values(rows: Table, job: Job = UNWATCHED) {
    const { base, baselines, shares, comparisons, design } = await prepare(job);
    const outputs = await score(rows, job);
    const values = new Float64Array(rows.rowCount * players);
    const errors = new Float64Array(values.length);
    for (let row = 0; row < rows.rowCount; row++) {
      const source = beforeBaselines({ rows, scores: outputs }, row, baselines);
      const draws = await baselineValues(score, source, comparisons, design, rowPart(job, row, rows));
      const estimate = plan.wholeBackground
        ? weightedMean(draws, players, shares)
        : calibratedMean(draws, players, outputs[row] - base);
      values.set(estimate.means, row * players);
      errors.set(estimate.errors, row * players);
    }
    checkAdditivity(base, values, outputs);
    return { exact, base, outputs, values, errors: exact ? undefined : errors };
  }

  return {
    scale: scaleOfScores(model),
    backgroundRows: plan.baselineCount,
    values,

    async summary(rows, options, job = UNWATCHED) {
      const { base, scores, drawBaselines, design, comparisons } = await prepare(job);
      const modelRows = rows.rowCount * comparisons.length * 2 * (design.pairCount + 1);
      if (mustBeExact || modelRows <= 4 * share * SUMMARY_MODEL_ROWS) {
        const valuesOf = async (block: Table) => (await values(block, job)).values;
        return { exact, base, ...(await summarizeBlocks(rows, options, valuesOf, job)) };
      }
      const random = seededRandom(seed + 1);
      // Pairs differ from one another far more than coalitions do, so many rough answers beat a few good ones.
      const cheap = design.pairCount < players ? design : chain(players);
      const data = { rows, scores: rows === background.rows ? scores : await score(rows, job) };
      function compare(chosen: Int32Array, baselines: Int32Array, part: Job) {
        const source = stackScored(
          takeScored(data, chosen),
          takeScored({ rows: background.rows, scores }, baselines),
        );
        const pairs = Array.from(chosen, (_, row) => ({
          row,
          baseline: chosen.length + row,
          roles: shuffledIndices(random, players),
        }));
        return baselineValues(score, source, pairs, cheap, part);
      }
      const affordable = (share * SUMMARY_MODEL_ROWS) / Math.max(2 * cheap.pairCount, 1);
      const sampler = { random, base, drawBaselines, slots: 1, affordable, compare };
      return sampledSummary(sampler, data, options, job);
    },

    async interactions(rows, job = UNWATCHED) {
      if (!plan.enumerate) {
        throw new InputError(
          `Interaction values need a tree model, a linear model or at most 10 inputs; this model has ${players}.`,
        );
      }
      const { baselines, shares, comparisons, design } = await prepare(job);
      const base = baselines.scores.reduce((sum, value, baseline) => sum + value * shares[baseline], 0);
      const outputs = await score(rows, job);
      const matrices = new Float64Array(rows.rowCount * players * players);
      const everyone = 2 ** players - 1;
      for (let row = 0; row < rows.rowCount; row++) {
        const worth = new Float64Array(everyone + 1);
        [worth[0], worth[everyone]] = [base, outputs[row]];
        const source = beforeBaselines({ rows, scores: outputs }, row, baselines);
        await scoreHybrids(
          score,
          source,
          comparisons,
          design,
          rowPart(job, row, rows),
          (baseline, payoffs) => {
            for (let pair = 0; pair < design.pairCount; pair++) {
              worth[pair + 1] += shares[baseline] * payoffs[2 * pair];
              worth[everyone - (pair + 1)] += shares[baseline] * payoffs[2 * pair + 1];
            }
          },
        );
        matrices.set(interactionMatrix(worth, players), row * players * players);
      }
      return { exact, base, values: matrices };
    },
  };
}

const beforeBaselines = (data: Scored, row: number, baselines: Scored) =>
  stackScored(takeScored(data, Int32Array.of(row)), baselines);

function takeScored({ rows, scores }: Scored, chosen: Int32Array): Scored {
  return { rows: takeRows(rows, chosen), scores: Float64Array.from(chosen, (row) => scores[row]) };
}

function stackScored(top: Scored, bottom: Scored): Scored {
  return {
    rows: stackTables(top.rows, bottom.rows),
    scores: Float64Array.from([...top.scores, ...bottom.scores]),
  };
}

function scorerOf(model: Model, output: number): Scorer {
  return async (rows, job) => {
    const all = await model.predict(rows, quietly(job));
    const scores = new Float64Array(rows.rowCount);
    for (let row = 0; row < rows.rowCount; row++) {
      scores[row] = all[row * model.outputCount + output];
      if (!Number.isFinite(scores[row])) {
        throw new InputError(
          `The model returned ${scores[row]} for a row, which cannot be explained. Check the data for missing values.`,
        );
      }
    }
    return scores;
  };
}
