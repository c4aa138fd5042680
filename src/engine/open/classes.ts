import {
  classesOf,
  impliedPositive,
  requireClass,
  sameClass,
  usualPositive,
} from '../../core/fairness/outcomes';
import type { Model } from '../../core/model/model';
import { tidyLevels, type Levels } from '../../core/table/tidy';
import type { OpenAudit } from './audit';
import type { Label } from './label';

const MOST_SPELLINGS = 100;

/** A classifier's classes in the order of its outputs; either of a binary model's may be unknown. */
export interface ClassNames {
  readonly label?: string;
  readonly classes: readonly (string | undefined)[];
  /** Set where the model keeps no names, and only the user's word says which class it scores. */
  readonly isTakenOnTrust?: boolean;
}

export const classesIn = (label: Label | undefined): Levels | undefined =>
  label && tidyLevels(label.column, MOST_SPELLINGS) && classesOf(label.column, 'The label');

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

function manyClasses(model: Model, label: Label | undefined, classes: Levels | undefined): readonly string[] {
  // A network's classes come in no set order, so other words for them cannot be matched by sorting.
  const hasOtherWords = model.inputs.at(0)?.medium && model.classes && label?.column.kind === 'category';
  const isOneEach = classes?.labels.length === model.outputCount && !hasOtherWords;
  return (
    (label && classes && classesOfOutputs(model, label, classes)) ??
    (isOneEach ? classes.labels : model.classes) ??
    Array.from({ length: model.outputCount }, (_, output) => String(output))
  );
}

export async function nameClasses(audit: OpenAudit): Promise<ClassNames> {
  const [{ model, standIn }, label] = [await audit.anyModel(), await audit.label()];
  if (model.task === 'regression') return { label: label?.name, classes: [] };
  const classes = classesIn(label);
  if (model.task === 'multiclass')
    return { label: label?.name, classes: standIn ? model.classes! : manyClasses(model, label, classes) };
  const values = classes?.labels ?? [];
  const against = (second: string | undefined, isTakenOnTrust?: boolean): ClassNames => {
    const others = second === undefined ? [] : values.filter((value) => !sameClass(value, second));
    return {
      label: label?.name,
      classes: [others.length === 1 ? others[0] : undefined, second],
      isTakenOnTrust,
    };
  };
  if (standIn) return against(standIn.positive);
  const known =
    label && classes && values.length > 1 ? classesOfOutputs(model, label, classes) : model.classes;
  if (known) return { label: label?.name, classes: known };
  const stated = audit.spec.positive?.toString();
  if (stated !== undefined)
    return against(label && classes ? requireClass(label.name, classes, stated) : stated, true);
  if (!label || !classes || values.length !== 2) return against(undefined);
  if (usualPositive(classes) !== undefined) return against(usualPositive(classes));
  const [scores, { population }] = [await audit.scores(), await audit.sample()];
  const audited = classesIn(label.among(population))!;
  return against(
    scores.from === 'model' && audited.labels.length === 2
      ? impliedPositive(label.name, audited, scores.values)
      : undefined,
  );
}

export function className({ label, classes }: ClassNames, at: number): string {
  if (classes[at] === undefined) return 'the positive class';
  return label === undefined ? `class ${classes[at]}` : `${label} = ${classes[at]}`;
}
