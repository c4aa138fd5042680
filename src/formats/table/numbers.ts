import { isMissingMark, tidyText } from '../../core/table/cells';
import type { DecimalMark } from './options';

const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));
const EXACT_DIGITS = 15;
const [MINUS, ZERO] = [45, 48];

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
const PLAIN_DECIMAL = /^-?\d+\.\d+(e[+-]?\d+)?$/;

/**
 * The number that `text` spells with the given decimal mark: NaN for a gap, undefined for other text.
 * A whole number too long for a double counts as text, so that long ids stay distinct.
 */
export function readNumber(text: string, decimal: DecimalMark): number | undefined {
  const tidy = tidyText(text).replace('−', '-');
  const { number, groupers } = STYLES[decimal];
  if (number.test(tidy)) {
    const digits = tidy.replace(groupers, '').replace(',', '.');
    const value = Number(digits);
    return Number.isSafeInteger(value) || /[.e]/.test(digits) ? value : undefined;
  }
  if (/^[+-]?inf(inity)?$/.test(tidy)) return tidy.startsWith('-') ? -Infinity : Infinity;
  return isMissingMark(tidy) || NUMERIC_GAP.test(tidy) ? NaN : undefined;
}

/**
 * `readNumber` for the hot loop. Where the mark is not known, it reads only what means the same with both.
 * Up to 15 digits and their power of ten are exact doubles, so one division rounds correctly (Clinger 1990).
 */
export function readCell(text: string, decimal: DecimalMark | undefined): number | undefined {
  const { length } = text;
  if (length === 0) return NaN;
  if (length <= EXACT_DIGITS) {
    const mark = decimal === '.' ? 46 : decimal === ',' ? 44 : -1;
    const start = text.charCodeAt(0) === MINUS ? 1 : 0;
    let whole = 0;
    let markAt = -1;
    let at = start;
    for (; at < length; at++) {
      const code = text.charCodeAt(at);
      if (code >= ZERO && code <= ZERO + 9) whole = whole * 10 + (code - ZERO);
      else if (code === mark && markAt < 0 && at > start) markAt = at;
      else break;
    }
    if (at === length && length > start) {
      const value = markAt < 0 ? whole : whole / POWERS_OF_TEN[length - 1 - markAt];
      return start === 1 ? -value : value;
    }
    if (text.charCodeAt(0) === 32) return readCell(text.trim(), decimal);
  }
  if (decimal === '.' && PLAIN_DECIMAL.test(text)) return Number(text);
  if (decimal) return readNumber(text, decimal);
  const value = readNumber(text, '.');
  return Object.is(value, readNumber(text, ',')) ? value : undefined;
}

/** The marks with which all of `cells` read as numbers or gaps. */
export const fittingMarks = (cells: readonly string[]): DecimalMark[] =>
  (['.', ','] as const).filter((mark) => cells.every((cell) => readCell(cell, mark) !== undefined));

/** The one decimal mark that some column needs, if the columns agree on it. */
export function evidentMark(fits: readonly (readonly DecimalMark[])[]): DecimalMark | undefined {
  const needed = new Set(fits.filter((marks) => marks.length === 1).flat());
  return needed.size === 1 ? [...needed][0] : undefined;
}

export function isNumberText(text: string): boolean {
  const value = readCell(text, '.') ?? readCell(text, ',');
  return value !== undefined && !Number.isNaN(value);
}
