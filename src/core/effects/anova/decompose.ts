import { quietly, UNWATCHED, type Job } from '../../job';
import { budgetShare } from '../../model/work';
import { seededRandom, type Random } from '../../stats/random';
import { sumOf, weightedCorrelation, weightedMean, weightedVariance } from '../../stats/sums';
import { scoresOf, treesOf, type Scorer, type WeightedRows } from '../../explain/scorer';
import { coarseBins, exactBins, type Bins } from './bins';
import { cellWeights, drawCases, sumTerms, tableOfCases, type Cases, type Weighting } from './cases';
import { likelyPairs, probedTerms, refineTerms } from './probed-terms';
import { purify, type CellWeights, type Terms } from './purify';
import { pairsOnPaths, termsOfTrees } from './tree-terms';

const MOST_EXACT_CELLS = 2 ** 23;
/** For a model that must be probed: bins for a number, inputs that are paired, and cases to average over. */
const EFFORT = {
  trees: { bins: 24, paired: 14, background: 2000, cases: 20_000 },
  linear: { bins: 32, paired: 0, background: 100, cases: 20_000 },
  blackBox: { bins: 10, paired: 8, background: 200, cases: 5000 },
};
const MOST_PREDICTIONS = 1_000_000;
const LEAST_BACKGROUND = 20;
const MOST_REACHED_NODES = 2_000_000;
const LEAST_TREE_BACKGROUND = 200;
/** An effect has turned round when its two forms correlate below this, and neither is negligible. */
const FLIPPED_CORRELATION = -0.3;
const NEGLIGIBLE_VARIANCE = 1e-4;

export interface Decomposition {
  readonly bins: readonly Bins[];
  readonly terms: Terms;
  readonly weights: CellWeights;
  /** The terms add up to the model on every row. */
  readonly exact: boolean;
  /** The main effects before purification, centred: as the trees have them if exact, else partial dependence. */
  readonly before: readonly Float64Array[];
  readonly flipped: readonly boolean[];
  /** Shares of the score's variance that the terms miss; null when the score never varies. */
  readonly beyondPairs: number | null;
  /** The same on the real rows, so with what binning loses. */
  readonly unexplained: number | null;
}

type Draft = Pick<Decomposition, 'bins' | 'terms' | 'exact' | 'before' | 'beyondPairs'>;

function missedShare(terms: Terms, cases: Cases, scores: Float64Array): number | null {
  if (scores.every((score) => score === scores[0])) return null;
  const errors = sumTerms(terms, cases).map((sum, row) => (sum - scores[row]) ** 2);
  return weightedMean(errors, cases.weights) / weightedVariance(scores, cases.weights);
}

function readOffTrees(scorer: Scorer, { rows, weights }: WeightedRows): Draft | undefined {
  const structure = scorer.additive ? treesOf(scorer.model) : undefined;
  const pairs = structure && pairsOnPaths(structure);
  if (!pairs) return undefined;
  const bins = rows.columns.map((column, input) => exactBins(structure, input, column, weights));
  if (sumOf(pairs.map(([a, b]) => bins[a].count * bins[b].count)) > MOST_EXACT_CELLS) return undefined;
  const terms = termsOfTrees(scorer, structure, bins, pairs);
  return { bins, terms, exact: true, before: terms.main.map((values) => values.slice()), beyondPairs: 0 };
}

/** A sweep forks at some of a tree's splits, and so reaches about the square root of its nodes. */
function affordableBackground({ model, additive }: Scorer, points: number): number {
  const starts = additive ? treesOf(model)?.predictor.treeStart : undefined;
  if (!starts) return Math.max(LEAST_BACKGROUND, (MOST_PREDICTIONS * budgetShare(model)) / points);
  const reached = sumOf(Array.from(starts.subarray(1), (end, tree) => Math.sqrt(end - starts[tree])));
  return Math.max(LEAST_TREE_BACKGROUND, MOST_REACHED_NODES / reached);
}

async function probe(
  scorer: Scorer,
  data: WeightedRows,
  weighting: Weighting,
  random: Random,
  job: Job,
): Promise<Draft> {
  const kind = (scorer.additive && scorer.model.structure?.predictor.kind) || 'blackBox';
  const effort = EFFORT[kind];
  const bins = data.rows.columns.map((column) => coarseBins(column, data.weights, effort.bins));
  const pairs = effort.paired > 0 ? await likelyPairs(scorer, data, effort.paired, random, quietly(job)) : [];
  const points = sumOf([
    ...bins.map(({ count }) => count),
    ...pairs.map(([a, b]) => bins[a].count * bins[b].count),
  ]);
  const affordable = affordableBackground(scorer, points);
  const draw = (most: number) => drawCases({ bins, weights: data.weights }, weighting, most, random);

  const background = draw(Math.min(effort.background, affordable));
  const terms = await probedTerms(
    scorer,
    { rows: tableOfCases(background), weights: background.weights },
    bins,
    pairs,
    job,
  );
  const before = terms.main.map((values) => values.slice());
  const cases = draw(effort.cases);
  const scores = await scoresOf(scorer, tableOfCases(cases), job);
  await refineTerms(terms, cases, scores, job);
  return { bins, terms, exact: false, before, beyondPairs: missedShare(terms, cases, scores) };
}

/** The functional ANOVA of a score, up to pairs. Every row must have some weight. */
export async function decompose(
  scorer: Scorer,
  data: WeightedRows,
  { weighting, seed }: { weighting: Weighting; seed: number },
  job: Job = UNWATCHED,
): Promise<Decomposition> {
  const draft = readOffTrees(scorer, data) ?? (await probe(scorer, data, weighting, seededRandom(seed), job));
  const { bins, terms } = draft;
  const cases = { bins, weights: data.weights };
  const weights = cellWeights(terms, cases, weighting);
  await job.checkpoint();
  purify(terms, weights);

  const scores = await scoresOf(scorer, data.rows, job);
  const negligible = NEGLIGIBLE_VARIANCE * weightedVariance(scores, data.weights);
  const before = draft.before.map((values, input) => {
    const mean = weightedMean(values, weights.main[input]);
    return values.map((value) => value - mean);
  });
  const flipped = weights.main.map(
    (shares, input) =>
      [before, terms.main].every((form) => weightedVariance(form[input], shares) > negligible) &&
      weightedCorrelation(before[input], terms.main[input], shares) < FLIPPED_CORRELATION,
  );
  return { ...draft, weights, before, flipped, unexplained: missedShare(terms, cases, scores) };
}
