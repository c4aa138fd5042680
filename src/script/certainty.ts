import type { Fit, FitInput } from './analysis';

export type FitColumns = Pick<Fit, 'inputs' | 'features' | 'assumed' | 'unknown'>;

/**
 * The one policy on doubt. A raw column is certain if an input that is surely handed over surely carries it, and is
 * otherwise assumed. `more` is why there may be inputs besides. No script means to learn from its own label.
 */
export function columnsOf(inputs: readonly FitInput[], label: string | null, more?: string): FitColumns {
  const certain = new Set(inputs.flatMap(({ from, doubt, maybe }) => ((doubt ?? maybe) ? [] : from)));
  const reasons = new Map<string, string>();
  for (const { from, doubt, maybe } of inputs)
    for (const name of from)
      if (!certain.has(name) && !reasons.has(name)) reasons.set(name, (doubt ?? maybe)!);
  const unknown = more ?? inputs.find(({ doubt }) => doubt)?.doubt ?? [...reasons.values()].at(0);
  const features = [...new Set(inputs.flatMap(({ from }) => from))].filter(
    (name) => name !== label || certain.has(name),
  );
  if (unknown !== undefined && features.length === 0) return { inputs: null, features: null, unknown };
  const assumed = features.flatMap((column) =>
    reasons.has(column) ? { column, reason: reasons.get(column)! } : [],
  );
  return { inputs: [...inputs], features, unknown, assumed: assumed.length > 0 ? assumed : undefined };
}

export const reasonAssumed = ({ assumed }: Pick<Fit, 'assumed'>, name: string): string | undefined =>
  assumed?.find(({ column }) => column === name)?.reason;
