import { InputError, quoteList } from '../errors';
import { sigmoid, softmaxLink } from '../model/link';
import { tidyText } from '../table/cells';

/** What a network's logits stand for. */
export interface Head {
  /** `softmax`: one class out of all. `sigmoid`: each logit is a yes or no of its own. */
  readonly squash: 'softmax' | 'sigmoid';
  /** Logits for each example. */
  readonly width: number;
  /** One for each logit, except that a single logit has two: no, then yes. */
  readonly classes: readonly string[];
}

export interface ClassChance {
  readonly index: number;
  readonly name: string;
  readonly chance: number;
}

export function headOf(width: number, squash: Head['squash'] | undefined, names?: readonly string[]): Head {
  const count = Math.max(2, width);
  // A single logit may come with just the name of what it detects.
  const classes = width === 1 && names?.length === 1 ? [`not ${names[0]}`, names[0]] : names;
  if (classes && classes.length !== count)
    throw new InputError(`The model has ${count} classes, but ${classes.length} are named.`);
  return {
    squash: width === 1 ? 'sigmoid' : (squash ?? 'softmax'),
    width,
    classes: classes ?? Array.from({ length: count }, (_, index) => String(index)),
  };
}

/** The probability of each class, from one example's logits. */
export function chancesOf({ squash, width }: Head, logits: ArrayLike<number>): Float64Array {
  const margins = Float64Array.from(logits);
  if (!margins.every(Number.isFinite)) throw new InputError('The model returns no number for this input.');
  if (width === 1) return Float64Array.of(sigmoid(-margins[0]), sigmoid(margins[0]));
  if (squash === 'sigmoid') return margins.map(sigmoid);
  softmaxLink(margins, margins);
  return margins;
}

/** Likeliest first. */
export const rankedClasses = (head: Head, logits: ArrayLike<number>): ClassChance[] =>
  Array.from(chancesOf(head, logits), (chance, index) => ({ index, name: head.classes[index], chance })).sort(
    (a, b) => b.chance - a.chance,
  );

/** ImageNet's names list synonyms: "tabby, tabby cat". */
export const hasSynonym = (name: string, text: string): boolean =>
  [name, ...name.split(',')].some((synonym) => tidyText(synonym) === tidyText(text));

/** A number is an index. A text is a name, one of its synonyms or an index. Absent, the likeliest. */
export function chooseClass(ranked: readonly ClassChance[], wanted?: string | number): ClassChance {
  if (wanted === undefined) return ranked[0];
  const text = tidyText(String(wanted));
  const byName = [
    ({ name }: ClassChance) => tidyText(name) === text,
    ({ name }: ClassChance) => hasSynonym(name, text),
  ];
  const byIndex = ({ index }: ClassChance) => String(index) === text;
  for (const matches of typeof wanted === 'number' ? [byIndex] : [...byName, byIndex]) {
    const found = ranked.find(matches);
    if (found) return found;
  }
  throw new InputError(
    `The model has no class "${wanted}". Its classes, likeliest first, are ${quoteList(ranked.map(({ name }) => name))}.`,
  );
}

/** The mix of logits that speaks for a class: its log-odds where there are two classes, and else its own logit. */
export function classWeights({ squash, width }: Head, index: number): Float32Array {
  if (width === 1) return Float32Array.of(index === 1 ? 1 : -1);
  const weights = new Float32Array(width).fill(width === 2 && squash === 'softmax' ? -1 : 0);
  weights[index] = 1;
  return weights;
}
