import { InputError } from '../../core/errors';
import { dateOrderOf } from '../../core/prepare/dates';
import { partsOf, splitNamed, splitText } from '../../core/prepare/named-split';
import { bareRecipe, type Step } from '../../core/prepare/recipe';
import { Replayer } from '../../core/prepare/replayer';
import { filterRows } from '../../core/prepare/rows';
import { countTo } from '../../core/stats/indices';
import { isMissingMark } from '../../core/table/cells';
import { findColumn, type Table } from '../../core/table/table';
import { setBy } from '../../core/settings';
import { attempt, Unreplayable } from '../../core/prepare/unreplayable';

const EXAMPLE = `as in "year > 2022 and split == 'test'"`;
const LONGEST_QUERY = 10_000;

/** pandas would match nothing or raise an error, and neither should pass for a choice of rows. */
function mismatchIn(steps: readonly Step[], table: Table): string | undefined {
  for (const step of steps) {
    const [column, ...others] = step.args.map((arg) => steps[arg]);
    if (step.op !== 'call' || !/^([=!<>]=?|in)$/.test(step.name) || column.op !== 'column') continue;
    const holdsNumbers = findColumn(table, column.name)!.kind === 'numeric';
    if (
      others.some(
        (other) =>
          other.op === 'constant' &&
          other.value !== null &&
          (typeof other.value === 'number') !== holdsNumbers,
      )
    )
      return `"${column.name}" holds ${holdsNumbers ? 'numbers, so compare it with a number' : 'text, so put what it is compared with in quotes'}`;
  }
  return undefined;
}

/** The rows that a pandas `query` on the raw columns picks, or that a named split holds out. */
export async function rowsOfQuery(query: string, table: Table): Promise<Int32Array> {
  const refusal = (cause: string) =>
    new InputError(
      `The held-out rows${setBy('heldOut')} cannot be chosen by "${query.slice(0, 200)}": ${cause}.`,
    );
  if (query.length > LONGEST_QUERY) throw refusal(`it has over ${LONGEST_QUERY} characters`);
  if (query.trim().startsWith('train_test_split')) {
    const split = splitNamed(query);
    const parts = split && partsOf(split, table);
    if (parts) return parts.test.toSorted();
    throw refusal(
      `write it as ${splitText({ size: 0.2, seed: 42, stratify: 'hired' })}, with or without the last`,
    );
  }
  const named = table.columns.filter(({ name }) => query.includes(name));
  const dates = new Map(
    named.flatMap((column) => {
      const texts = column.kind === 'category' ? column.levels.filter((level) => !isMissingMark(level)) : [];
      const order =
        texts.length > 0 ? (dateOrderOf(texts, 'month-first') ?? dateOrderOf(texts, 'day-first')) : undefined;
      return order ? [[column.name, order] as const] : [];
    }),
  );
  const steps = (await import('../../script/query-steps')).querySteps(query, named, dates);
  const mismatch = mismatchIn(steps, table);
  if (mismatch) throw refusal(mismatch);
  const test = steps.at(-1)!;
  const isTest =
    test.op === 'call'
      ? /^([=!<>]=?|in|and|or|not|isMissing|contains|\w+swith)$/.test(test.name)
      : test.op !== 'opaque';
  const rows = isTest
    ? attempt(() =>
        filterRows(countTo(table.rowCount), steps.length - 1, new Replayer(bareRecipe(steps), table)),
      )
    : undefined;
  if (!rows || rows instanceof Unreplayable)
    throw refusal(
      `write a condition on the data's columns, spelled as in the file, ${EXAMPLE}. Put a name with spaces in backticks`,
    );
  if (rows.length === 0) throw refusal('no row meets it');
  return rows;
}
