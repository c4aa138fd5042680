import { isMissingMark, tidyText } from '../../core/table/cells';
import type { DecimalMark } from './options';

const POWERS_OF_TEN = Float64Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));
const EXACT_DIGITS = 15;
const [COMMA, MINUS, POINT, ZERO] = [44, 45, 46, 48];

/** Gaps, but only among numbers: "None" among words is an answer. */
const NUMERIC_GAP = /^(none|\.|-{1,2}|[–—]|-nan|#(div\/0!|value!|num!|ref!|name\?|null!))$/;

const pattern = (decimal: string, groupers: string) =>
  new RegExp(
    `^[+-]?((\\d+|[1-9]\\d{0,2}([${groupers} '’])(\\d{2,3}\\3)*\\d{3})([${decimal}]\\d*)?|[${decimal}]\\d+)(e[+-]?\\d+)?$`,
  );
const STYLES = {
  '.': { number: pattern('.', ','), groupers: /[, '’]/g },
  ',': { number: pattern(',', '.'), groupers: /[. '’]/g },
};
/** `(12.50)` and `12.50-`, as accounting programs write them. */
const LEDGER_NEGATIVE = /^(?:\((\d[^()]*)\)|(\d.*)-)$/;
const LONG_POINT = /^-?\d+\.\d+(?:e[+-]?\d+)?$/;
const LONG_COMMA = /^-?\d+,\d+$/;

/**
 * The number that `text` spells with the given decimal mark: NaN for a gap, undefined for other text.
 * A whole number too long for a double counts as text, so that long ids stay distinct.
 */
function readNumber(text: string, decimal: DecimalMark): number | undefined {
  const tidy = tidyText(text).replace('−', '-').replace(LEDGER_NEGATIVE, '-$1$2');
  const { number, groupers } = STYLES[decimal];
  if (number.test(tidy)) {
    const digits = tidy.replace(groupers, '').replace(',', '.');
    const value = Number(digits);
    return Number.isSafeInteger(value) || /[.e]/.test(digits) ? value : undefined;
  }
  if (/^[+-]?inf(inity)?$/.test(tidy)) return tidy.startsWith('-') ? -Infinity : Infinity;
  return isMissingMark(tidy) || NUMERIC_GAP.test(tidy) ? NaN : undefined;
}

/** `plain` has a point and no commas. `either` reads only what means the same with both marks. */
export type Notation = DecimalMark | 'plain' | 'either';

/** The character code of the mark that `shortNumber` should accept. */
export const markCode = (notation: Notation): number =>
  notation === ',' ? COMMA : notation === 'either' ? -1 : POINT;

/**
 * The usual spelling, `-12.5`, quickly; NaN for any other. Up to 15 digits and their power of ten are exact
 * doubles, so one division rounds correctly (Clinger 1990).
 */
export function shortNumber(text: string, mark: number): number {
  const { length } = text;
  if (length > EXACT_DIGITS) return NaN;
  let whole = 0;
  let sign = 1;
  let digitCount = 0;
  let markAt = -1;
  for (let at = 0; at < length; at++) {
    const code = text.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) {
      whole = whole * 10 + (code - ZERO);
      digitCount++;
    } else if (code === mark && markAt < 0) markAt = at;
    else if (code === MINUS && at === 0) sign = -1;
    else return NaN;
  }
  if (digitCount === 0) return NaN;
  return markAt < 0 ? sign * whole : (sign * whole) / POWERS_OF_TEN[length - 1 - markAt];
}

/** `readNumber`, with short cuts for the spellings that fill whole columns. */
export function readCell(cell: string, notation: Notation): number | undefined {
  const text = cell.trim();
  if (text === '' || text === 'NA' || text === '?') return NaN;
  const short = shortNumber(text, markCode(notation));
  if (!Number.isNaN(short)) return short;
  if (notation === ',') return LONG_COMMA.test(text) ? Number(text.replace(',', '.')) : readNumber(text, ',');
  if (notation !== 'either') {
    if (LONG_POINT.test(text)) return Number(text);
    return notation === 'plain' && text.includes(',') ? undefined : readNumber(text, '.');
  }
  const value = readNumber(text, '.');
  return Object.is(value, readNumber(text, ',')) ? value : undefined;
}

/** The marks with which all of `cells` read as numbers or gaps. */
export const fittingMarks = (cells: readonly string[]): DecimalMark[] =>
  (['.', ','] as const).filter((mark) => cells.every((cell) => readCell(cell, mark) !== undefined));

/** The decimal mark that some column needs. Where columns disagree, only a presumed point stands. */
export function evidentMark(
  fits: readonly (readonly DecimalMark[])[],
  presumesPoint: boolean,
): DecimalMark | undefined {
  const needed = new Set(fits.filter((marks) => marks.length === 1).flat());
  if (needed.size > 1) return presumesPoint ? '.' : undefined;
  return [...needed].at(0);
}

export function isNumberText(text: string): boolean {
  const value = readCell(text, '.') ?? readCell(text, ',');
  return value !== undefined && !Number.isNaN(value);
}
