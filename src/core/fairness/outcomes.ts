import { InputError, quoteList } from '../errors';
import { cellNumber, tidyText } from '../table/cells';
import type { Column } from '../table/table';
import { tidyLevels, type Levels } from '../table/tidy';
import { meansBy } from './means';
import { setBy } from '../settings';

/** Per row: 1 for the positive class, 0 for the other, -1 where missing. */
export type Outcomes = Int8Array;

const MOST_CLASSES = 100;
const TRUTH_WORDS = new Map(Object.entries({ yes: 1, y: 1, t: 1, no: 0, n: 0, f: 0 }));

/** Equal for spellings of one class: `1`, `1.0`, `True` and `yes`; `>50K` and `>50K.`. */
export function classKey(value: string): string | number {
  const text = tidyText(value).replace(/(?<=.)\.$/, '');
  return TRUTH_WORDS.get(text) ?? cellNumber(text) ?? text;
}

export const sameClass = (a: string, b: string): boolean => classKey(a) === classKey(b);

/** A column of classes, with one label for each class however it is spelled. */
export function classesOf(column: Column, role: string): Levels {
  const levels = tidyLevels(column, MOST_CLASSES);
  if (!levels) {
    throw new InputError(
      `${role} "${column.name}" has more than ${MOST_CLASSES} values, so it does not hold classes.`,
    );
  }
  const labels = levels.labels.filter(
    (label, at, all) => all.findIndex((other) => sameClass(label, other)) === at,
  );
  if (labels.length === levels.labels.length) return levels;
  const recode = levels.labels.map((label) => labels.findIndex((other) => sameClass(label, other)));
  return { labels, codes: levels.codes.map((code) => (code < 0 ? code : recode[code])) };
}

export function labelClasses(column: Column): Levels {
  const classes = classesOf(column, 'The label');
  if (classes.labels.length === 0) throw new InputError(`The label "${column.name}" is empty in every row.`);
  if (classes.labels.length === 1) {
    throw new InputError(
      `The label "${column.name}" has only one class, "${classes.labels[0]}", so errors cannot be told from right answers. Audit rows of both classes, or leave the label out to compare selection rates alone.`,
    );
  }
  return classes;
}

export function outcomesOf({ codes, labels }: Levels, positive: string): Outcomes {
  const positiveCode = labels.findIndex((label) => sameClass(label, positive));
  const outcomes = new Int8Array(codes.length);
  for (let row = 0; row < codes.length; row++)
    outcomes[row] = codes[row] < 0 ? -1 : +(codes[row] === positiveCode);
  return outcomes;
}

/** The label's own spelling of `value`. */
export function requireClass(name: string, { labels }: Levels, value: string): string {
  const found = labels.find((label) => sameClass(label, value));
  if (found !== undefined) return found;
  throw new InputError(
    `"${name}" never has the positive value "${value}". Its values are ${quoteList(labels)}.`,
  );
}

export const isYesOrNo = (value: string): boolean => classKey(value) === 0 || classKey(value) === 1;

/** 1, true or yes, where the two classes are such. */
export function usualPositive({ labels }: Levels): string | undefined {
  const keys = labels.map(classKey);
  return keys.includes(1) && (keys.includes(0) || keys.includes(-1)) ? labels[keys.indexOf(1)] : undefined;
}

/** Standard errors by which scores must differ between the classes; no merely weak model runs the wrong way by so much. */
const CLEARLY_APART = 4;

/** 1 where scores are clearly higher for the positive class, −1 where clearly lower, and otherwise 0. */
export function trendOf(scores: Float64Array, outcomes: Outcomes): -1 | 0 | 1 {
  const [others, own] = meansBy(Int32Array.from(outcomes), 2, scores, {});
  if (!own || !others) return 0;
  const margin = CLEARLY_APART * Math.sqrt(own.variance / own.size + others.variance / others.size);
  return own.value - others.value > margin ? 1 : others.value - own.value > margin ? -1 : 0;
}

/**
 * The class that scores predict when nobody says: 1, true or yes where the classes are such, and
 * otherwise the class with the higher mean score, since a model beats chance on its own task.
 */
export function impliedPositive(name: string, classes: Levels, scores?: ArrayLike<number>): string {
  const { labels, codes } = classes;
  if (labels.length > 2) {
    throw new InputError(
      `"${name}" has ${labels.length} classes: ${quoteList(labels)}. Name the one to compare with the rest${setBy('positive')}.`,
    );
  }
  const usual = usualPositive(classes);
  if (usual !== undefined) return usual;
  if (!scores) return labels[labels.length - 1];
  const sums = [0, 0];
  const sizes = [0, 0];
  for (let row = 0; row < codes.length; row++) {
    if (codes[row] < 0 || Number.isNaN(scores[row])) continue;
    sums[codes[row]] += scores[row];
    sizes[codes[row]]++;
  }
  return labels[sums[0] / sizes[0] > sums[1] / sizes[1] ? 0 : 1];
}

export function decide(scores: Float64Array, threshold: number): Outcomes {
  const decisions = new Int8Array(scores.length);
  for (let row = 0; row < scores.length; row++) {
    decisions[row] = Number.isNaN(scores[row]) ? -1 : +(scores[row] >= threshold);
  }
  return decisions;
}

/** Each row's likeliest class; the first of equals. */
export function likeliest(scores: Float64Array, width: number): Int32Array {
  const chosen = new Int32Array(scores.length / width);
  for (let row = 0; row < chosen.length; row++)
    for (let at = 1; at < width; at++)
      if (scores[row * width + at] > scores[row * width + chosen[row]]) chosen[row] = at;
  return chosen;
}
