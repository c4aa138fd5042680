import { InputError, quoteList } from '../../core/errors';
import { classesOf, sameClass } from '../../core/fairness/outcomes';
import { takeRows } from '../../core/table/table';
import { tidyLevels } from '../../core/table/tidy';
import type { Audit } from '../../protocol/audit';
import type { Data } from '../open/data';
import { classesOfOutputs, openLabel } from '../open/label';
import type { OpenModel } from '../open/model';
import { populationOf } from '../open/population';
import type { Request } from '../request';

const MOST_SPELLINGS = 100;

/** The model output to explain, and its name. For many classes: the positive one, or else `row`'s likeliest. */
export async function explainedOutput(
  audit: Audit,
  data: Data,
  opened: OpenModel,
  row: number,
  request: Request,
) {
  const { model, standIn } = opened;
  if (model.task === 'regression') return { index: 0, target: audit.label ?? 'the prediction' };
  const label = openLabel(audit, data, populationOf(data.table, undefined, audit));
  const classes = label && tidyLevels(label.column, MOST_SPELLINGS) && classesOf(label.column, 'The label');
  const known = (label && classes && classesOfOutputs(model, label, classes)) ?? model.classes;
  const nameOf = (value: string) => (label ? `${label.name} = ${value}` : `class ${value}`);
  if (model.task === 'binary') {
    const isFlag = classes?.labels.every((value) => sameClass(value, '0') || sameClass(value, '1'));
    const second =
      standIn?.positive ??
      known?.[1] ??
      audit.positive ??
      (isFlag ? classes?.labels.find((value) => sameClass(value, '1')) : undefined);
    return { index: 0, target: second === undefined ? 'the positive class' : nameOf(String(second)) };
  }
  const names =
    known ??
    (classes?.labels.length === model.outputCount
      ? classes.labels
      : Array.from({ length: model.outputCount }, (_, at) => String(at)));
  if (audit.positive === undefined) {
    const scores = await model.predict(takeRows(opened.rows, [row]), request.job);
    const index = scores.indexOf(Math.max(...scores));
    return { index, target: nameOf(names[index]) };
  }
  const index = names.findIndex((name) => sameClass(name, String(audit.positive)));
  if (index < 0)
    throw new InputError(`The model has no class "${audit.positive}". Its classes are ${quoteList(names)}.`);
  return { index, target: nameOf(names[index]) };
}
