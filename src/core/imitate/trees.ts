// scikit-learn's trees and their ensembles, drawing from its random streams.
import type { Job } from '../job';
import { buildEnsemble, type SourceNode, type SourceTree } from '../model/ensemble-builder';
import { requireNumber } from '../model/features';
import { identityLink } from '../model/link';
import type { Model, Structure } from '../model/model';
import { structuredModel } from '../model/structured';
import { RandomState } from '../prepare/numpy-random';
import { sumOf, weightedMean } from '../stats/sums';
import { Cart, rankFeatures, type CartRules, type LeafValues } from './cart';
import { classTotals, weightsOf, type Family, type Outline, type Sample, type Settings } from './learner';
import { logOdds, Residuals } from './margins';

const drawSeed = (random: RandomState) => random.upTo(2 ** 31 - 2);

function rulesOf(
  settings: Settings,
  { columns, target }: Sample,
  depth = Infinity,
  share?: string,
): CartRules {
  const size = (least: number, name: string) => {
    const given = settings.number(least, name);
    return Math.max(least, given < 1 ? Math.ceil(given * target.length) : given);
  };
  const [given = share, { length }] = [settings.get('max_features'), columns];
  const count =
    typeof given === 'string'
      ? (given === 'log2' ? Math.log2 : Math.sqrt)(length)
      : // 1.0, which is all of them, is far commoner than 1.
        typeof given === 'number' && given > 1
        ? given
        : Number(given ?? 1) * length;
  return {
    maxDepth: settings.get('max_depth') === null ? Infinity : settings.number(depth, 'max_depth'),
    minSplitSize: size(2, 'min_samples_split'),
    minLeafSize: size(1, 'min_samples_leaf'),
    featureCount: Math.max(1, Math.floor(count)),
    usesEntropy: ['entropy', 'log_loss'].includes(settings.get('criterion') as string),
  };
}

/** The mean, or the share of each class that the model scores, times `scale`. */
const means =
  ({ outputCount }: Outline, scale = 1): LeafValues =>
  (_, sums) => {
    const values: number[] = [];
    for (let slot = sums.length - outputCount; slot < sums.length; slot++)
      values.push((sums[slot] / sums[0]) * scale);
    return values;
  };

function ensemble(
  outline: Outline,
  trees: readonly SourceTree[],
  shape: { base?: ArrayLike<number>; leafWidth?: number },
  output: Pick<Structure, 'link' | 'scale'> = {
    link: identityLink,
    scale: outline.task === 'regression' ? 'value' : 'probability',
  },
): Model {
  const features = outline.inputs.map((_, input) => ({ input, encode: asFloat32 }));
  const { base = new Float64Array(outline.outputCount), leafWidth = outline.outputCount } = shape;
  const predictor = buildEnsemble(trees, { base, leafWidth, featureCount: features.length });
  return structuredModel({ ...outline, structure: { features, predictor, ...output } });
}

const asFloat32 = (cell: number | string) => Math.fround(requireNumber(cell));

async function after(job: Job, done: number, count: number): Promise<void> {
  job.progress(done / count);
  await job.checkpoint();
}

export const DECISION_TREE: Family = {
  takesGaps: true,
  passes: () => 10,
  fit(sample, settings, outline) {
    const [rules, seed] = [rulesOf(settings, sample), drawSeed(settings.random())];
    const tree = new Cart(rankFeatures(sample), sample, weightsOf(sample), rules, seed).grow(means(outline));
    return Promise.resolve(ensemble(outline, [tree], {}));
  },
};

/** How often each row is drawn, by its weight. */
function bootstrap(
  { target: { length }, weights }: Sample,
  random: RandomState,
  share: number,
): Float64Array {
  const counts = new Float64Array(length);
  let total = 0;
  const bounds = weights?.map((weight) => (total += weight));
  for (let left = Math.floor(share > 1 ? share : share * length); left > 0; left--) {
    if (!bounds) {
      counts[random.upTo(length - 1)]++;
      continue;
    }
    const drawn = random.uniform() * total;
    let low = 0;
    for (let high = length - 1; low < high;) {
      const middle = (low + high) >>> 1;
      if (bounds[middle] <= drawn) low = middle + 1;
      else high = middle;
    }
    counts[low]++;
  }
  return counts;
}

const treeCount = (settings: Settings, usual = 100) => settings.number(usual, 'n_estimators');
const forestRules = (settings: Settings, sample: Sample) =>
  rulesOf(settings, sample, Infinity, sample.classCount ? 'sqrt' : undefined);

/** The same tree in one array. A forest's million nodes would take ten times the memory as objects. */
function packed(tree: SourceTree, { outputCount }: Outline): SourceTree {
  const width = 2 + Math.max(outputCount, 3);
  const cells = new Float64Array(tree.nodeCount * width);
  for (let id = 0; id < tree.nodeCount; id++) {
    const node = tree.node(id);
    const own =
      'threshold' in node
        ? [node.left, node.feature, node.threshold, +node.missingLeft]
        : [0, ...Array.from((node as { values: ArrayLike<number> }).values)];
    cells.set([node.cover ?? 0, ...own], id * width);
  }
  return {
    nodeCount: tree.nodeCount,
    node(id) {
      const [cover, left] = [cells[id * width], cells[id * width + 1]];
      const own = cells.subarray(id * width + 2, (id + 1) * width);
      // Children are numbered side by side, and the root is nobody's.
      return left === 0
        ? { cover, values: own.subarray(0, outputCount) }
        : { cover, left, right: left + 1, feature: own[0], threshold: own[1], missingLeft: own[2] === 1 };
    },
  };
}

export const FOREST: Family = {
  takesGaps: true,
  passes(settings, sample) {
    const { maxDepth, featureCount } = forestRules(settings, sample);
    return treeCount(settings) * Math.min(maxDepth, 20) * (featureCount / sample.columns.length);
  },
  async fit(sample, settings, outline, job) {
    const [features, rules, random] = [
      rankFeatures(sample),
      forestRules(settings, sample),
      settings.random(),
    ];
    const [count, trees] = [treeCount(settings), [] as SourceTree[]];
    while (trees.length < count) {
      const seed = drawSeed(random);
      let weights =
        settings.get('bootstrap') === false
          ? weightsOf(sample)
          : bootstrap(sample, RandomState.seeded(seed), settings.number(1, 'max_samples'));
      if (settings.get('class_weight') === 'balanced_subsample') {
        const [totals, { target, classCount }] = [classTotals(sample, weights), sample];
        const share = sumOf(totals) / classCount;
        weights = weights.map((weight, row) => weight && weight * (share / totals[target[row]]));
      }
      const cart = new Cart(features, sample, weights, rules, drawSeed(RandomState.seeded(seed)));
      await after(job, trees.push(packed(cart.grow(means(outline, 1 / count)), outline)), count);
    }
    return ensemble(outline, trees, {});
  },
};

/** Walks a tree, for the rows that it did not learn from too. */
function leafOf(tree: SourceTree, { columns }: Sample, row: number): ArrayLike<number> {
  let node: SourceNode = tree.node(0);
  while ('threshold' in node)
    node = tree.node(Math.fround(columns[node.feature][row]) <= node.threshold ? node.left : node.right);
  return (node as { values: ArrayLike<number> }).values;
}

/** Selection sampling (Knuth's algorithm S). */
function someWeights(weights: Float64Array, share: number, random: RandomState): Float64Array {
  let wanted = Math.max(1, Math.floor(share * weights.length));
  return weights.map((weight, row) =>
    random.uniform() * (weights.length - row) < wanted && wanted-- ? weight : 0,
  );
}

/** Friedman 2001. */
export const GRADIENT_BOOSTING: Family = {
  passes: (settings, sample) => treeCount(settings) * Math.min(rulesOf(settings, sample, 3).maxDepth, 20),
  async fit(sample, settings, outline, job) {
    const [features, rules, random] = [rankFeatures(sample), rulesOf(settings, sample, 3), settings.random()];
    const [count, rate, share] = [
      treeCount(settings),
      settings.number(0.1, 'learning_rate'),
      settings.number(1, 'subsample'),
    ];
    const [residuals, { outputCount }, trees] = [new Residuals(sample), outline, [] as SourceTree[]];
    const damping = outputCount > 1 ? 1 - 1 / outputCount : 1;
    for (let round = 1; round <= count; round++) {
      const weights = share < 1 ? someWeights(weightsOf(sample), share, random) : weightsOf(sample);
      residuals.measure().forEach(({ errors, curvatures }, margin) => {
        const cart = new Cart(features, { target: errors, classCount: 0 }, weights, rules, drawSeed(random));
        const tree = cart.grow((rows, sums) => {
          const curvature = rows.reduce((sum, row) => sum + weights[row] * curvatures[row], 0);
          return [curvature < 1e-150 ? 0 : (rate * damping * sums[1]) / curvature];
        });
        for (let row = 0; row < errors.length; row++)
          residuals.add(row, margin, leafOf(tree, sample, row)[0]);
        trees.push({ ...tree, margin });
      });
      await after(job, round, count);
    }
    return ensemble(outline, trees, { base: residuals.base, leafWidth: 1 }, logOdds(outline));
  },
};

/** SAMME (Zhu et al. 2009). */
export const ADABOOST: Family = {
  passes: (settings) => treeCount(settings, 50) * 2,
  async fit(sample, settings, outline, job) {
    const [features, rules, random] = [rankFeatures(sample), rulesOf(settings, sample, 1), settings.random()];
    const [count, { target, classCount }] = [treeCount(settings, 50), sample];
    const votes: { tree: SourceTree; say: number }[] = [];
    for (let weights = weightsOf(sample); votes.length < count;) {
      const cart = new Cart(features, sample, weights, rules, drawSeed(RandomState.seeded(drawSeed(random))));
      const tree = cart.grow((_, sums) => [sums.indexOf(Math.max(...sums.subarray(1)), 1) - 1]);
      const wrong = target.map((label, row) => +(leafOf(tree, sample, row)[0] !== label));
      const error = weightedMean(wrong, weights);
      if (error >= 1 - 1 / classCount && votes.length > 0) break;
      const say =
        error > 0
          ? settings.number(1, 'learning_rate') * Math.log(((1 - error) / error) * (classCount - 1))
          : 1;
      await after(job, votes.push({ tree, say }), count);
      if (error === 0) break;
      const total = sumOf(weights);
      weights = weights.map((weight, row) => (weight / total) * Math.exp(say * wrong[row]));
    }
    const total = sumOf(votes.map(({ say }) => say)) || 1;
    const marginsOf = (label: number, share: number) =>
      classCount === 2
        ? [(4 * label - 2) * share]
        : Array.from(
            { length: classCount },
            (_, each) => (each === label ? share : -share / (classCount - 1)) / (classCount - 1),
          );
    const trees = votes.map(({ tree, say }): SourceTree => ({
      ...tree,
      node(id) {
        const node = tree.node(id);
        return 'values' in node ? { ...node, values: marginsOf(node.values[0], say / total) } : node;
      },
    }));
    return ensemble(outline, trees, {}, logOdds(outline));
  },
};
