import type { Grouping } from '../fairness/groups';
import type { Job } from '../job';
import { ALPHA, criticalZ } from '../stats/normal';
import type { Column } from '../table/table';
import { contrastsOf, membership } from './contrasts';
import { aucZ, binColumn, dealFolds, heldOutAuc } from './reveal';
import { LEAST_GAP_SHARE, LEAST_REVEALING_AUC } from './thresholds';

export interface Proxy {
  readonly features: readonly string[];
  /** Held-out AUC for telling the two groups apart. */
  readonly reveals: number;
  /** Whether that is both high enough to matter and beyond chance. */
  readonly revealing: boolean;
  /** The feature's part of the gap. Null without a model. */
  readonly contribution: number | null;
  /** The same as a share; shares sum to 1. Null without a model or a gap. */
  readonly gapShare: number | null;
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

export interface ProxyHunt {
  readonly features: readonly Column[];
  readonly attributes: readonly Grouping[];
  /** Higher is better for the person. */
  readonly favourableScores: Float64Array;
  /** Per attribute, mean SHAP towards the favourable outcome, group by group. */
  readonly groupMeans?: readonly Float64Array[];
  readonly people?: Float64Array;
  readonly weights?: Float64Array;
  readonly seed: number;
}

const byConcern = (a: Proxy, b: Proxy) =>
  Number(b.flagged) - Number(a.flagged) || (b.gapShare ?? 0) - (a.gapShare ?? 0) || b.reveals - a.reveals;

/** A proxy both reveals the group and carries part of the gap. Attributes with one group are left out. */
export async function findProxies(hunt: ProxyHunt, job: Job): Promise<AttributeProxies[]> {
  const { features, attributes, people, weights } = hunt;
  const contrasts = attributes.map((attribute) =>
    contrastsOf(attribute, hunt.favourableScores, people, weights),
  );
  const deals = contrasts.map((ofAttribute, at) =>
    ofAttribute.map((contrast) =>
      dealFolds(membership(attributes[at], contrast), hunt.seed, people, weights),
    ),
  );
  const aucs: number[][][] = [];
  for (const feature of features) {
    await job.checkpoint();
    const bins = binColumn(feature, people);
    aucs.push(deals.map((ofAttribute) => ofAttribute.map((deal) => heldOutAuc(bins, deal))));
  }

  const contrastCount = contrasts.flat().length;
  const gapZ = criticalZ(ALPHA / contrastCount);
  const revealZ = criticalZ(ALPHA / (contrastCount * features.length));
  return attributes.flatMap(({ columns, values }, at) => {
    const means = hunt.groupMeans?.[at];
    const sources = contrasts[at].map(({ lower, higher, z }, contrast): GapSources => {
      const parts =
        means &&
        features.map((_, f) => means[higher * features.length + f] - means[lower * features.length + f]);
      const gap = parts?.reduce((sum, part) => sum + part, 0) ?? null;
      const significant = z >= gapZ;
      const proxies = features.map(({ name }, f): Proxy => {
        const reveals = aucs[f][at][contrast];
        const revealing = reveals >= LEAST_REVEALING_AUC && aucZ(reveals, deals[at][contrast]) >= revealZ;
        const gapShare = parts && gap ? parts[f] / gap : null;
        const direct = columns.includes(name);
        const flagged = revealing && significant && !direct && (gapShare ?? 0) >= LEAST_GAP_SHARE;
        return {
          features: [name],
          reveals,
          revealing,
          contribution: parts?.[f] ?? null,
          gapShare,
          direct,
          flagged,
        };
      });
      return {
        lower: values[lower][0],
        higher: values[higher][0],
        gap,
        significant,
        proxies: proxies.sort(byConcern),
      };
    });
    return sources.length > 0 ? [{ columns, ...sources[0], otherGaps: sources.slice(1) }] : [];
  });
}
