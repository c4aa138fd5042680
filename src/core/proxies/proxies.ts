import type { Job } from '../job';
import { pairCount, rowsWhere } from '../stats/indices';
import { ALPHA, criticalZ } from '../stats/normal';
import { coarsen } from '../table/coarse';
import { contrastsOf, membership } from '../fairness/contrasts';
import { byConcern, pairProxy, singleProxy } from './judge';
import { mostTellingPairs } from './pairs';
import { aucZ, binColumn, dealFolds, heldOutAuc, type Deal } from './reveal';
import { sampleOf, type Cohort, type Sample } from '../fairness/sample';
import type { References } from '../fairness/reference';

export interface Proxy {
  /** One column, or a pair that reveals the group only jointly. */
  readonly features: readonly string[];
  /** Held-out AUC for telling the two groups apart. */
  readonly reveals: number;
  /** Whether that is both high enough to matter and beyond chance. */
  readonly revealing: boolean;
  /** The feature's part of the gap, or the sum of a pair's. Null without a model. */
  readonly contribution: number | null;
  /** The same as a share; single features' shares sum to 1. Null without a model or a gap. */
  readonly gapShare: number | null;
  /** The standard error of a single feature's share, where SHAP was sampled. */
  readonly gapShareError?: number;
  /** The feature is the protected column itself. */
  readonly direct: boolean;
  readonly flagged: boolean;
}

/** What lies behind the gap between two groups. */
export interface GapSources {
  readonly lower: string;
  readonly higher: string;
  /** The difference in mean SHAP total, in favour of `higher`. Null without a model. */
  readonly gap: number | null;
  /** The lower group's mean output on the same scale, where the gap starts. Null without a model. */
  readonly lowerMean: number | null;
  /** Whether the groups' mean scores differ by more than chance. Shares of a chance gap are never flagged. */
  readonly significant: boolean;
  /** Flagged first, then by share of the gap. */
  readonly proxies: readonly Proxy[];
}

/** The attribute's clearest gap, and the gaps of its other sizeable groups. */
export interface AttributeProxies extends GapSources {
  readonly columns: readonly string[];
  readonly otherGaps: readonly GapSources[];
}

/** SHAP towards the favourable outcome. */
export interface GroupShap {
  readonly base: number;
  /** Per attribute, groups × features. */
  readonly groupMeans: readonly Float64Array[];
  /** Their standard errors, where they were sampled. */
  readonly groupErrors?: readonly Float64Array[];
}

export interface ProxyHunt extends Cohort {
  /** Higher is better for the person. Rows with NaN are left out. */
  readonly favourableScores: Float64Array;
  /** Absent without a model. */
  readonly explain?: (sample: Sample) => Promise<GroupShap>;
  /** The groups to trace gaps against, in place of the largest. */
  readonly references?: References;
  /** Whether to search pairs of features too. */
  readonly pairs?: boolean;
  /** Whether to use every row, however many there are. */
  readonly everyRow?: boolean;
}

export interface Hunted {
  /** Attributes with one group are left out. */
  readonly attributes: AttributeProxies[];
  readonly notes: string[];
}

const MOST_ROWS = 50_000;
const FEWEST_ROWS = 10_000;
const MOST_CELLS = 3_000_000;
const MOST_PAIRED = 500;
/** With more features than this, pairs are searched for each attribute's clearest gap alone. */
const MOST_PAIRED_FOR_ALL_GAPS = 100;
const PAIR_NUMBER_BINS = 8;
const PAIR_LEVELS = 32;

/** `[feature][attribute][contrast]` */
async function singleAucs({ features, people }: Sample, deals: Deal[][], job: Job): Promise<number[][][]> {
  const aucs = [];
  for (const feature of features) {
    await job.checkpoint();
    const bins = binColumn(feature, people);
    aucs.push(deals.map((ofAttribute) => ofAttribute.map((deal) => heldOutAuc(bins, deal))));
  }
  return aucs;
}

/** A proxy both reveals the group and carries part of the gap. */
export async function findProxies(hunt: ProxyHunt, job: Job): Promise<Hunted> {
  const { favourableScores: scores, seed } = hunt;
  const width = hunt.features.length;
  const contrasts = hunt.attributes.map((attribute) => {
    const reference = hunt.references?.find(({ column }) => column === attribute.columns[0]);
    return contrastsOf(attribute, scores, hunt, reference?.value);
  });
  const contrastCount = contrasts.flat().length;
  if (contrastCount === 0) return { attributes: [], notes: [] };
  const scored = rowsWhere(scores.length, (row) => !Number.isNaN(scores[row]));
  const most = hunt.everyRow ? Infinity : Math.min(MOST_ROWS, Math.max(FEWEST_ROWS, MOST_CELLS / width));
  const sample = sampleOf(hunt, scored, most);
  const { features, people, weights } = sample;
  const shap = await hunt.explain?.(sample);
  const deals = sample.attributes.map((attribute, at) =>
    contrasts[at].map((contrast) => dealFolds(membership(attribute, contrast), seed, people, weights)),
  );
  const aucs = await singleAucs(sample, deals, job);
  const paired = hunt.pairs ? features.slice(0, MOST_PAIRED) : [];
  const coarse = paired.map((feature) => coarsen(feature, PAIR_NUMBER_BINS, PAIR_LEVELS, people));
  const isBeyondChance = (auc: number, deal: Deal, tried: number) =>
    aucZ(auc, deal) >= criticalZ(ALPHA / (contrastCount * tried));

  async function sourcesOf(at: number, nth: number): Promise<GapSources> {
    const { columns, values } = sample.attributes[at];
    const { lower, higher, z } = contrasts[at][nth];
    const deal = deals[at][nth];
    const meansOf = (group: number) => shap?.groupMeans[at].subarray(group * width, (group + 1) * width);
    const parts = meansOf(higher)?.map((mean, f) => mean - meansOf(lower)![f]);
    const gap = parts?.reduce((sum, part) => sum + part, 0) ?? null;
    const significant = z >= criticalZ(ALPHA / contrastCount);
    const singles = features.map(({ name }, f) => {
      const reveals = aucs[f][at][nth];
      const evidence = { reveals, beyondChance: isBeyondChance(reveals, deal, width), gap, significant };
      const proxy = singleProxy(name, columns.includes(name), parts?.[f] ?? null, evidence);
      const errors = shap?.groupErrors?.[at];
      if (!errors || proxy.gapShare === null) return proxy;
      const error = Math.hypot(errors[lower * width + f], errors[higher * width + f]);
      return { ...proxy, gapShareError: error / Math.abs(gap!) };
    });
    const partners = [...coarse.keys()].filter(
      (f) => !singles[f].direct && (nth === 0 || width <= MOST_PAIRED_FOR_ALL_GAPS),
    );
    const telling = await mostTellingPairs(
      partners.map((f) => coarse[f]),
      deal,
      seed,
      job,
    );
    const pairs = telling.flatMap(({ members: [a, b], reveals }) => {
      const beyondChance = isBeyondChance(reveals, deal, pairCount(partners.length));
      return (
        pairProxy(singles[partners[a]], singles[partners[b]], { reveals, beyondChance, gap, significant }) ??
        []
      );
    });
    return {
      lower: values[lower][0],
      higher: values[higher][0],
      gap,
      lowerMean: meansOf(lower)?.reduce((sum, mean) => sum + mean, shap!.base) ?? null,
      significant,
      proxies: [...singles, ...pairs].sort(byConcern),
    };
  }

  const attributes: AttributeProxies[] = [];
  for (const [at, { columns }] of sample.attributes.entries()) {
    const sources = [];
    for (const nth of contrasts[at].keys()) sources.push(await sourcesOf(at, nth));
    if (sources.length > 0) attributes.push({ columns, ...sources[0], otherGaps: sources.slice(1) });
  }
  const notes = [
    ...(sample.thinned ? [`Proxies were sought in a sample of ${sample.rows.length} rows.`] : []),
    ...(hunt.pairs && width > MOST_PAIRED
      ? [`Pairs were sought among the first ${MOST_PAIRED} features.`]
      : []),
  ];
  return { attributes, notes };
}
