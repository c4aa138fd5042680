import { classesOf, outcomesOf } from '../../core/fairness/outcomes';
import { requireColumn, type Column } from '../../core/table/table';
import { tidyLevels } from '../../core/table/tidy';
import type { OpenAudit } from './audit';
import type { Population } from './population';

export interface Label {
  readonly name: string;
  readonly column: Column;
  /** The label as the script recoded it for training, row for row. */
  readonly asTrained?: Column;
  /** The file's column, where `column` is the script's reduction of it. */
  readonly asWritten?: Column;
  /** The same label for other rows of the file. */
  among(this: void, population: Population): Label;
}

const MOST_BANDS = 10;

function isReduced(written: Column, trained: Column): boolean {
  const count = tidyLevels(trained, MOST_BANDS)?.labels.length;
  if (count === undefined) return false;
  // A class may have two spellings.
  const classes = Math.max(2, count);
  return !tidyLevels(written, 2 * classes) || classesOf(written, 'The label').labels.length > classes;
}

/** A label is spoken of in the file's words. One that the script reduced to fewer classes, in the script's. */
export async function readLabel(audit: OpenAudit): Promise<Label | undefined> {
  const { label, training } = audit.spec;
  if (label === undefined) return undefined;
  const [data, kept] = [await audit.data(), await audit.kept()];
  // Another file may lack the columns that the script makes its label of.
  if (training?.isLabelComputed && label === training.label && !data.replayed?.label) return undefined;
  const raw = requireColumn(data.table, label, 'the label');
  const { observed, replayed } = data;
  const isTrainedOn = (observed ?? training)?.label === raw.name;
  const recoded = isTrainedOn ? (observed?.labelAsTrained ?? replayed?.label) : undefined;
  const asWritten = recoded && isReduced(kept.take(raw), kept.take(recoded)) ? raw : undefined;
  const among = ({ take }: Population): Label => ({
    name: raw.name,
    column: take(asWritten ? recoded! : raw),
    asTrained: recoded && take(recoded),
    asWritten: asWritten && take(asWritten),
    among,
  });
  return among(kept);
}

/** Whether any row has the label. People who are yet to be decided on have none. */
export const isKnownFor = ({ column }: Label): boolean => tidyLevels(column, 0) === undefined;

const MOST_WORDS = 3;

/** The file's own words for a class that the script made of a few of them: "<30" for 1. */
export function wordsFor({ column, asWritten }: Label, value: string): string[] | undefined {
  if (asWritten?.kind !== 'category') return undefined;
  const outcomes = outcomesOf(classesOf(column, 'The label'), value);
  const codes = [...new Set(asWritten.codes.filter((_, row) => outcomes[row] === 1))];
  return codes.length === 0 || codes.length > MOST_WORDS || codes.includes(-1)
    ? undefined
    : codes.map((code) => asWritten.levels[code]).sort();
}
