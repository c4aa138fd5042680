import { tidyText } from '../table/cells';
import type { Column, Table } from '../table/table';
import { tidyLevels } from '../table/tidy';
import { nameHas, wordSet, wordsOf } from './words';

const TRAINING = wordSet('train training');
const TEST = wordSet('test testing holdout heldout oot outoftime');
const VALIDATION = wordSet('val valid validation dev eval evaluation');
const SPLITS = wordSet('split fold kfold partition holdout heldout istrain istest isvalid isval');
const DATES = wordSet('date datetime timestamp');
const TIMES = wordSet('year month quarter week period vintage cohort at dt');
const PART_NAME = /train|test|val|h[oe]ld/i;
const MOST_PARTS = 5;

const namesTraining = (value: string): boolean => nameHas(value, TRAINING);
const namesHeldOut = (value: string): boolean => nameHas(value, TEST) || nameHas(value, VALIDATION);
export const namesSplit = (column: string): boolean => nameHas(column, SPLITS);
/** "months_employed" and "time_in_hospital" are lengths of time, not points in it. */
export const namesTime = (column: string): boolean =>
  TIMES.has(wordsOf(column).at(-1) ?? '') || nameHas(column, DATES);

/** The rows that a column such as `split` or `is_train` marks as kept from training. */
export interface TestPart {
  readonly column: string;
  readonly value: string;
  readonly rows: Int32Array;
}

function testValueOf({ name }: Column, values: readonly string[]): string | undefined {
  if (
    values.some(namesTraining) &&
    values.every((value) => namesTraining(value) || namesHeldOut(value) || /calib/i.test(value))
  )
    return values.find((value) => nameHas(value, TEST)) ?? values.find(namesHeldOut);
  const [no, yes] = [/^(0|false|no)$/, /^(1|true|yes)$/].map((flag) =>
    values.find((value) => flag.test(tidyText(value))),
  );
  if (values.length !== 2 || no === undefined || yes === undefined) return undefined;
  // A bare `training` or `test` may as well say that the person took one.
  const [, part] = /^(?:is|in|used_?(?:in|for))_?(\w+?)(?:_?set)?$|^(?=hold|held)/i.exec(name) ?? [];
  if (/^(holdout|held_?out)$/i.test(name)) return yes;
  return part === undefined ? undefined : namesTraining(part) ? no : namesHeldOut(part) ? yes : undefined;
}

/** Judged by a file's first rows, which may all be of one part. */
export const mayMarkParts = (column: Column): boolean =>
  PART_NAME.test(column.name) ||
  (column.kind === 'category' &&
    column.levels.length <= 3 * MOST_PARTS &&
    column.levels.some((value) => namesTraining(value) || namesHeldOut(value)));

export function testPartOf({ columns }: Table): TestPart | undefined {
  for (const column of columns) {
    const isCandidate =
      column.kind === 'category' ? column.levels.length <= 3 * MOST_PARTS : PART_NAME.test(column.name);
    const levels = isCandidate ? tidyLevels(column, MOST_PARTS) : undefined;
    const value = levels && testValueOf(column, levels.labels);
    if (!levels || value === undefined) continue;
    const code = levels.labels.indexOf(value);
    const rows = levels.codes.map((_, row) => row).filter((row) => levels.codes[row] === code);
    return { column: column.name, value, rows };
  }
  return undefined;
}
