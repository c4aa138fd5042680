import { partOf, type Job } from '../job';
import { singlesOf } from './judge';
import type { GapSources, Proxy } from './proxies';
import { LEAST_GAP_SHARE } from './thresholds';

/** What one stand-in model does on held-out rows. */
export interface Measured {
  readonly accuracy: number;
  /** The favourable outcome's rate in the lower and the higher group of `sources`. */
  readonly rates: readonly [number, number];
  readonly sources: GapSources;
}

export interface Round {
  readonly accuracy: number;
  /** The favourable outcome's rate in the group that started lower, and in the other. */
  readonly rates: readonly [number, number];
  /** The feature removed just before this round; null in the first. */
  readonly removed: string | null;
  /** `rates[0] ÷ rates[1]`; null when nobody in the second group is favoured. */
  readonly ratio: number | null;
  /** In mean log-odds, against the group that started lower. */
  readonly gap: number;
  /** The feature whose part of the gap grew most, and its share before and after. */
  readonly heir: { readonly feature: string; readonly before: number; readonly after: number } | null;
}

export interface Retraining {
  readonly lower: string;
  readonly higher: string;
  readonly rounds: readonly Round[];
  readonly stopped: 'no-gap' | 'no-proxy' | 'no-features' | 'rounds';
}

/** An heir takes over at least this part of what the removed feature carried. */
const LEAST_INHERITED = 0.1;

const partOfGap = ({ contribution }: Proxy) => contribution ?? 0;

/** The attribute itself if the model relies on it, or else the top proxy; of a pair, the column that carries more. */
function nextToRemove({ proxies }: GapSources): Proxy | undefined {
  const direct = proxies.find(({ direct, gapShare }) => direct && (gapShare ?? 0) >= LEAST_GAP_SHARE);
  const top = direct ?? proxies.find(({ flagged }) => flagged);
  const members = singlesOf(proxies).filter(({ features }) => top?.features.includes(features[0]));
  return members.sort((a, b) => partOfGap(b) - partOfGap(a))[0];
}

function heirOf(removed: Proxy, before: GapSources, after: GapSources): Round['heir'] {
  if (!after.significant || after.lower !== before.lower) return null;
  const earlier = new Map(singlesOf(before.proxies).map((proxy) => [proxy.features[0], proxy]));
  const [{ now, was, gain }] = singlesOf(after.proxies)
    .map((now) => ({ now, was: earlier.get(now.features[0])! }))
    .map((both) => ({ ...both, gain: partOfGap(both.now) - partOfGap(both.was) }))
    .sort((a, b) => b.gain - a.gain);
  if (gain < LEAST_INHERITED * partOfGap(removed)) return null;
  return { feature: now.features[0], before: was.gapShare ?? 0, after: now.gapShare ?? 0 };
}

/** Removes the top proxy and measures again, up to `most` times. `measure` trains without the features named. */
export async function removeAndRetrain(
  measure: (without: readonly string[], job: Job) => Promise<Measured>,
  most: number,
  job: Job,
): Promise<Retraining> {
  const rounds: Round[] = [];
  const without: string[] = [];
  let previous: { sources: GapSources; removed: Proxy } | undefined;
  for (;;) {
    const part = partOf(job, without.length / (most + 1), (without.length + 1) / (most + 1));
    const { sources, accuracy, rates: own } = await measure(without, part);
    const { lower, higher } = previous?.sources ?? sources;
    const isReversed = sources.lower !== lower;
    const rates = isReversed ? ([own[1], own[0]] as const) : own;
    rounds.push({
      removed: without.at(-1) ?? null,
      accuracy,
      rates,
      ratio: rates[1] > 0 ? rates[0] / rates[1] : null,
      gap: isReversed ? -sources.gap! : sources.gap!,
      heir: previous ? heirOf(previous.removed, previous.sources, sources) : null,
    });
    const stop = (stopped: Retraining['stopped']) => ({ lower, higher, rounds, stopped });
    const removed = nextToRemove(sources);
    if (isReversed || !sources.significant) return stop('no-gap');
    if (!removed) return stop('no-proxy');
    if (without.length === most) return stop('rounds');
    if (singlesOf(sources.proxies).length === 1) return stop('no-features');
    without.push(removed.features[0]);
    previous = { sources, removed };
  }
}
