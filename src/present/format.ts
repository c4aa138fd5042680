import { DEFAULT_TOLERANCES } from '../core/fairness/criteria';

const numberFormat = (options: Intl.NumberFormatOptions) => {
  let format: Intl.NumberFormat | undefined;
  // Building a format loads locale data, which would slow every start.
  return (value: number) =>
    (format ??= new Intl.NumberFormat('en-US', options)).format(value).replace('-', '−');
};

/** 12,345 */
export const whole = numberFormat({ maximumFractionDigits: 0 });
/** 0.0123, 12.3, 12,345: three significant digits, and no fewer than the whole part has. */
const significant = numberFormat({
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: 'morePrecision',
});
/** Anything smaller is rounding error, or a threshold nudged off zero to settle ties. */
const NEGLIGIBLE = 1e-12;
export const figure = (value: number): string => significant(Math.abs(value) < NEGLIGIBLE ? 0 : value);

export const signed = (value: number): string => (value > 0 ? `+${figure(value)}` : figure(value));
export const percent = (share: number, digits = 0): string =>
  `${(100 * share).toFixed(digits)}%`.replace(/^-(?=.*[1-9])/, '−').replace('-', '');

/** Rounded normally, except that a ratio never reads as on the other side of its limit. */
export const ratioAgainst =
  (limit: number) =>
  (value: number): string => {
    const rounded = Math.round(100 * value) / 100;
    const [isUnder, readsUnder] = [value < limit - NEGLIGIBLE, rounded < limit];
    return (isUnder === readsUnder ? rounded : rounded + (isUnder ? -0.01 : 0.01)).toFixed(2);
  };

export const ratio = ratioAgainst(DEFAULT_TOLERANCES.ratio);
export const auc = (value: number): string => value.toFixed(2);

/** With a decimal where it is small, or would read as just at its limit. */
export function points(difference: number, limit = NaN): string {
  const size = 100 * Math.abs(difference);
  const isNearLimit = Math.round(size) === Math.round(100 * limit);
  return `${size.toFixed(size < 9.95 || isNearLimit ? 1 : 0)} points`;
}

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${whole(count)} ${count === 1 ? one : many}`;

export const listed = (items: readonly string[]): string =>
  items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;

/** The first `shown` items and "n more". A single further item is named instead. */
export const abridged = (items: readonly string[], shown: number): readonly string[] =>
  items.length > shown + 1 ? [...items.slice(0, shown), `${items.length - shown} more`] : items;

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** More digits than anyone types, so arithmetic has added them. */
const COMPUTED = /^-?(0\.0*)?[\d.]{10,}/;

/** A cell as the file has it, or a computed number rounded. */
export function cellText(cell: number | string | null): string {
  if (typeof cell !== 'number' || Number.isInteger(cell) || !COMPUTED.test(String(cell)))
    return cell === null ? '(missing)' : String(cell).trim();
  return String(Math.abs(cell) >= 100 ? Number(cell.toFixed(2)) : Number(cell.toPrecision(4)));
}

/** "a 12.0%" but "an 85.2%", as the number is spoken. It is below 1,000. */
export const withArticle = (number: string): string =>
  `${/^(8|1[18](?!\d))/.test(number) ? 'an' : 'a'} ${number}`;
