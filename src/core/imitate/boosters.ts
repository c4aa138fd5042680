// The histogram boosters, as settings of our own. They bin and sample in their own ways, so these only come close.
import { TreeGrower, type GrowthRules } from '../learn/grower';
import { binExamples, SLOT } from '../learn/histogram';
import { gatherExamples } from '../learn/training';
import { structuredModel } from '../model/structured';
import { seededRandom } from '../stats/random';
import { asTable, type Family, type Sample, type Settings } from './learner';
import { logOdds, Residuals } from './margins';

interface Boosting extends Partial<GrowthRules> {
  readonly rounds: number;
  readonly rate: number;
  /** Multiplies the second derivative where there are several classes. */
  readonly caution?: number;
  /** Of the rows, that each tree learns from. */
  readonly share?: number;
}

const LIGHTGBM_RULES: GrowthRules = {
  maxLeaves: 31,
  maxDepth: Infinity,
  minLeafSize: 20,
  minLeafHessian: 1e-3,
  minGain: 0,
  l2: 0,
  categorySmoothing: 0,
};

/** More rounds are taken as this many longer steps. */
const MOST_ROUNDS = 500;
/** A model that is only for comparing takes fewer still. */
const [ROUGH_ROUNDS, ROUGH_RATE] = [30, 0.3];

const booster = (read: (settings: Settings, sample: Sample) => Boosting): Family => ({
  takesGaps: true,
  passes: (settings, sample) => 2 * Math.min(read(settings, sample).rounds, MOST_ROUNDS),
  async fit(sample, settings, outline, job) {
    const { rounds: asked, rate, caution = 1, share = 1, ...rules } = read(settings, sample);
    const most = settings.get('isRough')
      ? Math.max(ROUGH_ROUNDS, Math.ceil((asked * rate) / ROUGH_RATE))
      : MOST_ROUNDS;
    const rounds = Math.min(asked, most, MOST_ROUNDS);
    const [table, residuals, { outputCount }] = [asTable(sample), new Residuals(sample), outline];
    const training = { task: 'regression', target: sample.target, weights: sample.weights } as const;
    const examples = gatherExamples(table, training);
    const binned = await binExamples(table, examples.rows, job);
    const grower = new TreeGrower(binned, examples, training, { ...LIGHTGBM_RULES, ...rules });
    const [{ rows, weights }, { gradients }] = [examples, grower];
    const random = seededRandom(0);
    for (let round = 1; round <= rounds; round++) {
      for (const [margin, { errors, curvatures }] of residuals.measure().entries()) {
        for (let at = 0; at < rows.length; at++) {
          const weight = share < 1 && random() >= share ? 0 : weights[at];
          gradients[at * SLOT] = -weight * errors[rows[at]];
          gradients[at * SLOT + 1] = weight * curvatures[rows[at]] * (outputCount > 1 ? caution : 1);
        }
        const leafValue = (step: number, members: Int32Array) => {
          const value = step * Math.min(1, (rate * asked) / rounds);
          for (let at = 0; at < members.length; at++) residuals.add(rows[members[at]], margin, value);
          return value;
        };
        await grower.grow(leafValue, job, margin);
      }
      job.progress(round / rounds);
      await job.checkpoint();
    }
    return structuredModel({
      ...outline,
      structure: { ...grower.finish(...residuals.base), ...logOdds(outline) },
    });
  },
});

export const XGBOOST = booster((settings) => ({
  rounds: settings.number(100, 'n_estimators', 'num_boost_round'),
  rate: settings.number(0.3, 'learning_rate', 'eta'),
  maxDepth: settings.number(6, 'max_depth') || Infinity,
  maxLeaves: settings.number(0, 'max_leaves') || Infinity,
  minLeafSize: 0,
  minLeafHessian: Math.max(1e-6, settings.number(1, 'min_child_weight')),
  minGain: Math.max(1e-6, settings.number(0, 'gamma', 'min_split_loss')),
  l2: settings.number(1, 'reg_lambda', 'lambda'),
  cutsBelowValues: true,
  caution: 2,
  share: settings.number(1, 'subsample'),
}));

/** Also scikit-learn's HistGradientBoosting, which has the same defaults. */
export const LIGHTGBM = booster((settings, { classCount }) => ({
  rounds: settings.number(100, 'n_estimators', 'num_boost_round', 'num_iterations', 'max_iter'),
  rate: settings.number(0.1, 'learning_rate'),
  maxDepth: settings.number(0, 'max_depth') || Infinity,
  maxLeaves: settings.number(31, 'num_leaves', 'max_leaf_nodes'),
  minLeafSize: settings.number(20, 'min_child_samples', 'min_data_in_leaf', 'min_samples_leaf'),
  minGain: settings.number(0, 'min_split_gain', 'min_gain_to_split'),
  l2: settings.number(0, 'reg_lambda', 'lambda_l2', 'l2_regularization'),
  caution: classCount / (classCount - 1),
}));

/** Its symmetric trees learn about as slowly as free ones of half the depth. Unasked, it sets its rate by the rows. */
export const CATBOOST = booster((settings, { target }) => {
  const rounds = settings.number(1000, 'iterations', 'n_estimators', 'num_boost_round');
  return {
    rounds,
    rate: settings.number(
      Math.min(0.5, (0.01 * (target.length / 1000) ** 0.43 * 1000) / rounds),
      'learning_rate',
    ),
    maxDepth: Math.ceil(settings.number(6, 'depth', 'max_depth') / 2) + 1,
    maxLeaves: Infinity,
    minLeafSize: 1,
    l2: settings.number(3, 'l2_leaf_reg'),
  };
});
