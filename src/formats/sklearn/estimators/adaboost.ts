import { blackBoxModel } from '../../../core/model/black-box';
import { identityLink, type Link } from '../../../core/model/link';
import type { Model } from '../../../core/model/model';
import { withFinalLink } from '../../../core/model/rescore';
import { confirmingOnly, seeing, type Witness } from '../../../core/model/witness';
import { RandomState } from '../../../core/prepare/numpy-random';
import { treeWitness } from '../../../core/proof/trees';
import { sumOf } from '../../../core/stats/sums';
import { corrupt } from '../../pickle/limits';
import { asObject, type PyObject } from '../../pickle/values';
import { savedSince, unsupportedOption } from '../objects';
import { averageOf, sharedInputs } from './averaging';
import { gaplessFeatures } from './features';
import { countOfTrees, isPlainTree } from './forest';
import {
  above,
  asChoices,
  asDecision,
  logOddsOutput,
  outlineOf,
  readingOf,
  type EstimatorReader,
} from './reading';
import { readTrees } from './tree';

/** Boosting that stops early leaves its later weights at 0. */
function membersOf(estimator: PyObject) {
  const members = estimator.list('estimators_').map(asObject);
  const weights = estimator.numbers('estimator_weights_').subarray(0, members.length);
  if (weights.length < members.length || !(sumOf(weights) > 0)) throw corrupt('AdaBoost lacks its weights');
  return { members, weights };
}

/** What a member's class probabilities add to the decision function, for each unit of its weight. */
function voteOf(estimator: PyObject, classCount: number, factor: number): Link {
  const votes = new Float64Array(classCount);
  const usesProbabilities = estimator.get('algorithm') === 'SAMME.R';
  const against = savedSince(estimator, '1.3.1') ? -1 / (classCount - 1) : 0;
  return (shares, margins) => {
    if (usesProbabilities) {
      const logShares = shares.map((share) => Math.log(Math.max(share, Number.EPSILON)));
      const centre = sumOf(logShares) / classCount;
      votes.set(logShares.map((logShare) => (classCount - 1) * (logShare - centre)));
    } else votes.fill(against)[shares.indexOf(Math.max(...shares))] = 1;
    margins.set(classCount === 2 ? [factor * (votes[1] - votes[0])] : votes.map((vote) => factor * vote));
  };
}

export const readAdaBoostClassifier: EstimatorReader = (estimator, context) => {
  const { members, weights } = membersOf(estimator);
  const areTrees = members.every(isPlainTree);
  const outline = outlineOf(estimator, areTrees ? countOfTrees(members.length) : `${members.length} models`);
  const { outputCount, inputs, task } = outline;
  const classCount = estimator.list('classes_').length;
  const usesProbabilities = estimator.get('algorithm') === 'SAMME.R';
  // Its probabilities were then worked out apart from its votes.
  if (!usesProbabilities && !savedSince(estimator, '0.22')) throw unsupportedOption(estimator, 'algorithm');
  const givesDecision = context.prefer === 'decision';
  const vote = voteOf(estimator, classCount, givesDecision ? 1 : 1 / (classCount - 1));
  const output = logOddsOutput(outline);

  if (areTrees) {
    const total = sumOf(weights);
    const { predictor, rowCounts } = readTrees(members, {
      base: new Float64Array(outputCount),
      featureCount: inputs.length,
      classCount,
      factorOf: (tree) => weights[tree] / total,
      leafOf: vote,
    });
    const features = gaplessFeatures(estimator, outline);
    // Rows whose weight has fallen to 0 drop out of later trees, so a sound replay may have more in a leaf.
    const witnesses = [treeWitness({ features, trees: predictor, covers: rowCounts, isSubsampled: true })];
    const reading = readingOf({ ...outline, witnesses }, { features, predictor, ...output });
    return givesDecision ? asDecision(reading) : reading;
  }

  const voters = members.map((member) => {
    const { model } = context.read(member, { prefer: usesProbabilities ? 'probability' : 'choice' });
    return withFinalLink(usesProbabilities ? model : asChoices(model), (scores, margins) =>
      vote(task === 'binary' ? Float64Array.of(1 - scores[0], scores[0]) : scores, margins),
    );
  });
  const boosted = withFinalLink(averageOf(voters, weights), givesDecision ? identityLink : output.link);
  const threshold = givesDecision && task === 'binary' ? above(0) : outline.threshold;
  // The first member learnt from equal weights that add up to 1.
  const witnesses = confirmingOnly(
    seeing(voters[0].witnesses, (training) => ({
      ...training,
      weights: training.weights ? 'unknown' : training.target?.map(() => 1 / training.rows.length),
    })),
  );
  return {
    model: { ...boosted, ...outline, inputs: boosted.inputs, threshold, witnesses },
    response: givesDecision ? 'decision' : 'probability',
  };
};

/** The first member learnt from rows drawn with replacement, after one draw for its own seed. */
function firstMembersWitnesses(estimator: PyObject, first: Model): Witness[] | undefined {
  const seed = estimator.get('random_state');
  if (typeof seed !== 'number') return undefined;
  const redrawn = seeing(first.witnesses, (training) => {
    const { rows } = training;
    const random = RandomState.seeded(seed);
    random.upTo(2 ** 31 - 2);
    return { ...training, rows: rows.map(() => rows[Math.floor(random.uniform() * rows.length)]) };
  });
  return confirmingOnly(redrawn);
}

const BLOCK_ROWS = 2048;

/** It predicts the weighted median of its members. */
export const readAdaBoostRegressor: EstimatorReader = (estimator, context) => {
  const { members, weights } = membersOf(estimator);
  const models = members.map((member) => context.read(member).model);
  const parts = {
    ...outlineOf(estimator, `${members.length} models`),
    inputs: sharedInputs(models),
    witnesses: firstMembersWitnesses(estimator, models[0]),
  };
  const half = sumOf(weights) / 2;
  const model = blackBoxModel(parts, BLOCK_ROWS, async (block) => {
    const predictions: Float64Array[] = [];
    for (const member of models) predictions.push(await member.predict(block));
    return weightedMedians(predictions, weights, half);
  });
  return { model, response: 'value' };
};

/** For each row, the least prediction at which the weights so far reach `half`. It selects as quickselect does. */
function weightedMedians(
  predictions: readonly Float64Array[],
  weights: Float64Array,
  half: number,
): Float64Array {
  const [values, shares] = [new Float64Array(weights.length), new Float64Array(weights.length)];
  return predictions[0].map((_, row) => {
    for (let member = 0; member < values.length; member++) values[member] = predictions[member][row];
    shares.set(weights);
    for (let [count, needed] = [values.length, half]; ;) {
      const pivot = values[count >> 1];
      let [below, level] = [0, 0];
      for (let at = 0; at < count; at++) {
        below += shares[at] * Number(values[at] < pivot);
        level += shares[at] * Number(values[at] === pivot);
      }
      if (below < needed && below + level >= needed) return pivot;
      const side = below >= needed ? -1 : 1;
      if (side > 0) needed -= below + level;
      let kept = 0;
      for (let at = 0; at < count; at++) {
        values[kept] = values[at];
        shares[kept] = shares[at];
        kept += Number(side * (values[at] - pivot) > 0);
      }
      if (kept === 0) return pivot;
      count = kept;
    }
  });
}
