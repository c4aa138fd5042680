import { polynomialTerms } from '../../core/prepare/polynomial';
import { combine, constant } from '../frames/combine';
import { isWide, transformed, type Column, type Data } from '../frames/data';
import type { Call } from '../run/call';

const MOST_TERMS = 2000;

/** What `PolynomialFeatures` makes of the columns. Undefined where they or its settings are unclear. */
export function polynomial(input: Data, settings: Call): Data | undefined {
  const { columns } = input;
  const degree = settings.get(0, 'degree') ?? 2;
  const [isDistinct, hasBias] = [settings.flag('interaction_only'), settings.flag('include_bias', true)];
  const isClear = !input.rest && !settings.incomplete && !columns.some((own) => isWide(own) || own.maybe);
  if (!isClear || typeof degree !== 'number' || isDistinct === undefined || hasBias === undefined)
    return undefined;
  const products: Column[] = hasBias ? [{ ...constant(1), name: '1' }] : [];
  for (const term of polynomialTerms(columns.length, degree, isDistinct)) {
    const name = [...new Set(term)].map((at) => {
      const power = term.filter((other) => other === at).length;
      return columns[at].name + (power > 1 ? `^${power}` : '');
    });
    const product = term.map((at) => columns[at]).reduceRight((rest, own) => combine('*', [rest, own]));
    if (products.push({ ...product, name: name.join(' ') }) > MOST_TERMS) return undefined;
  }
  return transformed({ ...input, form: 'frame' }, products);
}
