import { remember } from '../maps';
import { oneHotOf, type CellMap } from './cell-maps';
import { requireNumber } from './features';
import type { LinearForm } from './linear';
import type { Feature } from './model';

/** Narrower encodings are added up column by column, in their library's own order. */
const FEWEST_LEVELS = 64;

export interface LinearParts {
  readonly features: readonly Feature[];
  readonly form: LinearForm;
}

/** The same margins, with each wide one-hot encoding replaced by features that look up what its level adds. */
export function withLevelTerms({ features, form }: LinearParts): LinearParts {
  const byInput = new Map<number, Map<CellMap, number[]>>();
  features.forEach(({ input, encode }, at) => {
    const code = oneHotOf(encode)?.code;
    const encodings = remember(byInput, input, () => new Map<CellMap, number[]>());
    if (code) remember(encodings, code, (): number[] => []).push(at);
  });
  const wide = [...byInput.values()]
    .flatMap((encodings) => [...encodings.values()])
    .filter(({ length }) => length >= FEWEST_LEVELS);
  if (wide.length === 0) return { features, form };

  const replaced = new Set(wide.flat());
  const isKept = (_: unknown, at: number) => !replaced.has(at);
  const terms = wide.flatMap((members) => form.weights.map((weights) => termOf(features, members, weights)));
  const weights = form.weights.map((own, margin) =>
    Float64Array.from([
      ...own.filter(isKept),
      ...terms.map((_, at) => Number(at % form.weights.length === margin)),
    ]),
  );
  return { features: [...features.filter(isKept), ...terms], form: { ...form, weights } };
}

function termOf(features: readonly Feature[], members: readonly number[], weights: Float64Array): Feature {
  const steps = new Map<unknown, number>();
  let whenCold = 0;
  for (const at of members) {
    const { hot, after = (flag) => flag } = oneHotOf(features[at].encode)!;
    const [off, on] = [0, 1].map((flag) => weights[at] * requireNumber(after(flag)));
    whenCold += off;
    steps.set(hot, (steps.get(hot) ?? 0) + on - off);
  }
  const { input, encode } = features[members[0]];
  const { code } = oneHotOf(encode)!;
  return { input, encode: (cell) => whenCold + (steps.get(code(cell)) ?? 0) };
}
