import {
  classesOf,
  impliedPositive,
  labelClasses,
  outcomesOf,
  requireClass,
  sameClass,
  type Outcomes,
} from '../../core/fairness/outcomes';
import type { Model } from '../../core/model/model';
import { favouredOf } from '../../core/roles/guess';
import { requireColumn, type Column } from '../../core/table/table';
import { tidyLevels, type Levels } from '../../core/table/tidy';
import type { Audit } from '../../protocol/audit';
import type { Data } from './data';
import type { Population } from './population';

export interface Label {
  readonly name: string;
  readonly column: Column;
  /** The label as the script recoded it for training, row for row. */
  readonly asTrained?: Column;
  /** The file's column, where `column` is the script's reduction of it. */
  readonly asWritten?: Column;
}

/** A label of two classes is spoken of in the file's words. One that the script reduced to two, in the script's. */
export function openLabel(audit: Audit, data: Data, population: Population): Label | undefined {
  if (audit.label === undefined) return undefined;
  const raw = requireColumn(data.table, audit.label, 'the label');
  const column = population.take(raw);
  const recoded = audit.training?.label === raw.name ? data.replayed?.label : undefined;
  if (!recoded) return { name: raw.name, column };
  const asTrained = population.take(recoded);
  const wasReduced = !tidyLevels(column, 4) || classesOf(column, 'The label').labels.length > 2;
  return wasReduced && tidyLevels(asTrained, 2)
    ? { name: raw.name, column: asTrained, asTrained, asWritten: column }
    : { name: raw.name, column, asTrained };
}

const MOST_WORDS = 3;

/** The file's own words for a class that the script made of a few of them: "<30" for 1. */
export function wordsFor({ column, asWritten }: Label, value: string): string | undefined {
  if (asWritten?.kind !== 'category') return undefined;
  const outcomes = outcomesOf(classesOf(column, 'The label'), value);
  const codes = [...new Set(asWritten.codes.filter((_, row) => outcomes[row] === 1))];
  return codes.length === 0 || codes.length > MOST_WORDS || codes.includes(-1)
    ? undefined
    : codes
        .map((code) => `"${asWritten.levels[code]}"`)
        .sort()
        .join(' or ');
}

/** The label's class for each of a classifier's outputs, where the model or its script tells. */
export function classesOfOutputs(
  model: Model | undefined,
  label: Label,
  classes: Levels,
): string[] | undefined {
  const trained = label.asTrained && tidyLevels(label.asTrained, classes.labels.length);
  if (trained?.labels.length === classes.labels.length) {
    const order = model?.classes?.map((name) => trained.labels.findIndex((other) => sameClass(name, other)));
    const codes = order && !order.includes(-1) ? order : trained.labels.map((_, code) => code);
    // Text classes are numbered in an order that only the model can tell.
    if (codes === order || label.asTrained?.kind === 'numeric') {
      return codes.map((code) => classes.labels[classes.codes[trained.codes.indexOf(code)]]);
    }
  }
  const named = model?.classes?.map((name) => classes.labels.find((other) => sameClass(name, other)));
  return named?.every((name) => name !== undefined) ? named : undefined;
}

/** The name of each output of a multiclass model. */
export function outputNames(model: Model, label?: Label): readonly string[] {
  const classes = label && labelClasses(label.column);
  const named = label && classes ? classesOfOutputs(model, label, classes) : undefined;
  // A network's classes come in no set order, so other words for them cannot be matched by sorting.
  const hasOtherWords = model.inputs.at(0)?.medium && model.classes && label?.column.kind === 'category';
  const isOneEach = classes?.labels.length === model.outputCount && !hasOtherWords;
  return (
    named ??
    (isOneEach ? classes.labels : model.classes) ??
    Array.from({ length: model.outputCount }, (_, output) => String(output))
  );
}

export interface Truth {
  readonly positive: string;
  readonly outcomes: Outcomes;
}

/** Of two classes such as Accept and Reject, the one that the audit counts as positive, if their names tell. */
export function positiveByName({ adverse = false }: Audit, { labels }: Levels): string | undefined {
  const favoured = favouredOf(labels);
  return favoured && labels.find((name) => (name === favoured) !== adverse);
}

/** The label as two classes, when there is no model to say which is positive. */
export function truthOf(audit: Audit, label: Label, scores?: ArrayLike<number>): Truth {
  const classes = labelClasses(label.column);
  const positive =
    audit.positive === undefined
      ? (classesOfOutputs(undefined, label, classes)?.filter((_, __, all) => all.length === 2)[1] ??
        (scores ? undefined : positiveByName(audit, classes)) ??
        impliedPositive(label.name, classes, scores))
      : requireClass(label.name, classes, String(audit.positive));
  return { positive, outcomes: outcomesOf(classes, positive) };
}
