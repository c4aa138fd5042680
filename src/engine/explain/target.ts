import { InputError, quoteList } from '../../core/errors';
import { classesOf, sameClass } from '../../core/fairness/outcomes';
import { takeRows } from '../../core/table/table';
import { tidyLevels } from '../../core/table/tidy';
import type { Audit } from '../../protocol/audit';
import type { Data } from '../open/data';
import { dependsOn } from '../open/keys';
import { classesOfOutputs, openLabel } from '../open/label';
import type { OpenModel } from '../open/model';
import { populationOf } from '../open/population';
import type { Request } from '../request';

const MOST_SPELLINGS = 100;

/** A classifier's classes in the order of its outputs; either of a binary model's may be unknown. */
export interface ClassNames {
  readonly label?: string;
  readonly classes: readonly (string | undefined)[];
}

function nameClasses(audit: Audit, data: Data, { model, standIn }: OpenModel): ClassNames {
  const label = openLabel(audit, data, populationOf(data.table, undefined, audit));
  const levels = label && tidyLevels(label.column, MOST_SPELLINGS) && classesOf(label.column, 'The label');
  const known = (label && levels && classesOfOutputs(model, label, levels)) ?? model.classes;
  const values = levels?.labels ?? [];
  if (model.task === 'multiclass') {
    const numbered = Array.from({ length: model.outputCount }, (_, at) => String(at));
    return { label: label?.name, classes: known ?? (values.length === numbered.length ? values : numbered) };
  }
  const isFlag = values.every((value) => sameClass(value, '0') || sameClass(value, '1'));
  const second =
    standIn?.positive ??
    known?.[1] ??
    audit.positive?.toString() ??
    (isFlag ? values.find((value) => sameClass(value, '1')) : undefined);
  const others = second === undefined ? [] : values.filter((value) => !sameClass(value, second));
  const first = (standIn ? undefined : known?.[0]) ?? (others.length === 1 ? others[0] : undefined);
  return { label: label?.name, classes: [first, second] };
}

export function openClassNames(audit: Audit, data: Data, opened: OpenModel, request: Request) {
  const compute = () =>
    Promise.resolve(opened.model.task === 'regression' ? { classes: [] } : nameClasses(audit, data, opened));
  return request.cache.get<ClassNames>({ ...dependsOn('class names', audit), compute }, request.job);
}

export function className({ label, classes }: ClassNames, at: number): string {
  if (classes[at] === undefined) return 'the positive class';
  return label === undefined ? `class ${classes[at]}` : `${label} = ${classes[at]}`;
}

export function positiveClass({ classes }: ClassNames, positive: string): number {
  const index = classes.findIndex((name) => name !== undefined && sameClass(name, positive));
  if (index >= 0) return index;
  const known = classes.filter((name) => name !== undefined);
  throw new InputError(`The model has no class "${positive}". Its classes are ${quoteList(known)}.`);
}

/** The model output to explain, and its name. For many classes: the positive one, or else `row`'s likeliest. */
export async function explainedOutput(
  audit: Audit,
  data: Data,
  opened: OpenModel,
  row: number,
  request: Request,
) {
  const { model } = opened;
  if (model.task === 'regression') return { index: 0, target: audit.label ?? 'the prediction' };
  const names = await openClassNames(audit, data, opened, request);
  if (model.task === 'binary') return { index: 0, target: className(names, 1) };
  const likeliest = async () => {
    const scores = await model.predict(takeRows(opened.rows, [row]), request.job);
    return scores.indexOf(Math.max(...scores));
  };
  const index =
    audit.positive === undefined ? await likeliest() : positiveClass(names, String(audit.positive));
  return { index, target: className(names, index) };
}
