import type { Proxy } from './proxies';
import { LEAST_GAP_SHARE, LEAST_JOINT_GAIN, LEAST_PARTNER_SHARE, LEAST_REVEALING_AUC } from './thresholds';

interface Evidence {
  readonly reveals: number;
  readonly beyondChance: boolean;
  /** The whole gap, and whether it is beyond chance. */
  readonly gap: number | null;
  readonly significant: boolean;
}

const shareOf = ({ gapShare }: Pick<Proxy, 'gapShare'>) => gapShare ?? 0;

function measured(
  features: readonly string[],
  contribution: number | null,
  { reveals, beyondChance, gap }: Evidence,
) {
  const revealing = reveals >= LEAST_REVEALING_AUC && beyondChance;
  const gapShare = contribution !== null && gap ? contribution / gap : null;
  return { features, reveals, revealing, contribution, gapShare };
}

export function singleProxy(
  name: string,
  direct: boolean,
  contribution: number | null,
  evidence: Evidence,
): Proxy {
  const found = measured([name], contribution, evidence);
  const flagged = found.revealing && evidence.significant && !direct && shareOf(found) >= LEAST_GAP_SHARE;
  return { ...found, direct, flagged };
}

/** Undefined unless the two reveal the group only jointly. What is flagged alone does not flag the pair too. */
export function pairProxy(a: Proxy, b: Proxy, evidence: Evidence): Proxy | undefined {
  const contribution = a.contribution === null ? null : a.contribution + b.contribution!;
  const found = measured([...a.features, ...b.features], contribution, evidence);
  if (!found.revealing || found.reveals < Math.max(a.reveals, b.reveals) + LEAST_JOINT_GAIN) return undefined;
  const unexplained = (a.flagged ? 0 : shareOf(a)) + (b.flagged ? 0 : shareOf(b));
  const usesBoth = Math.min(shareOf(a), shareOf(b)) >= LEAST_PARTNER_SHARE;
  return {
    ...found,
    direct: false,
    flagged: evidence.significant && usesBoth && unexplained >= LEAST_GAP_SHARE,
  };
}

export const byConcern = (a: Proxy, b: Proxy): number =>
  Number(b.flagged) - Number(a.flagged) || shareOf(b) - shareOf(a) || b.reveals - a.reveals;

/** The entries whose contributions add up to the gap. */
export const singlesOf = (proxies: readonly Proxy[]): Proxy[] =>
  proxies.filter(({ features }) => features.length === 1);
