import type { CellFunction } from '../../core/prepare/recipe';
import { byPandas, combine } from '../frames/combine';
import { asOperand, carriedBy, compute, obscure } from '../frames/compute';
import { isSingle, mapColumns, WILDCARD, withColumns, type Column } from '../frames/data';
import type { Call } from '../run/call';
import { Text, textOf, type Frame, type Value } from '../run/values';
import { safePattern } from './patterns';

const PLAIN_TEXT = /^[^\\^$.|?*+()[\]{}]*$/;
const STRING_FUNCTIONS: Record<string, CellFunction> = {
  ...Object.fromEntries(
    'strip lstrip rstrip lower upper title capitalize replace contains startswith endswith'
      .split(' ')
      .map((name) => [name, name as CellFunction]),
  ),
  strip_chars: 'strip',
  to_lowercase: 'lower',
  to_uppercase: 'upper',
  starts_with: 'startswith',
  ends_with: 'endswith',
};

/** `str.extract` with one group, in a pattern that means the same to us as to Python. */
function extracted(frame: Frame, call: Call): Value | undefined {
  const pattern = call.text(0, 'pat');
  const isPortable =
    safePattern(pattern) && pattern!.split('(').length === 2 && !/\(\?|\\[^\Wds]/.test(pattern!);
  if (!isPortable || !call.only('pat', 'expand') || call.args.length > 1) return undefined;
  const found = compute(call.machine, 'extract', [frame, new Text(pattern!)]);
  if (call.flag('expand', true) === false) return call.machine.frame(found);
  return call.machine.frame({ ...found, form: 'frame', columns: [{ ...found.columns[0], name: '0' }] });
}

/** A test of texts gives a gap what `na` says. Without it, pandas 2 gives a gap and pandas 3 false. */
function forGaps(text: Column, test: Column, call: Call): Column {
  const given = call.option('na');
  if (given === false || text.levels?.includes(null) === false) return test;
  const filled = {
    ...combine('where', [combine('isMissing', [text]), asOperand(call.machine, given ?? null), test]),
    type: test.type,
  };
  return given === undefined ? byPandas(filled, test, 3) : filled;
}

export function stringMethod(frame: Frame, name: string, call: Call): Value {
  const { machine, args } = call;
  const piece = name === 'extract' ? extracted(frame, call) : undefined;
  if (piece) return piece;
  const isPattern =
    name === 'contains'
      ? call.flag('regex', true) !== false
      : call.flag('regex') !== false || (frame.data.polars && name === 'replace');
  const literal =
    args.every((arg) => arg instanceof Text) &&
    call.only('regex', 'na') &&
    (!isPattern || PLAIN_TEXT.test(call.text(0) ?? ''));
  if (literal && Object.hasOwn(STRING_FUNCTIONS, name)) {
    const result = compute(machine, STRING_FUNCTIONS[name], [frame, ...args]);
    const isTest = result.form === 'series' && !result.polars && result.columns[0].type === 'bool';
    return machine.frame(
      isTest ? withColumns(result, [forGaps(frame.data.columns[0], result.columns[0], call)]) : result,
    );
  }
  const obscured = obscure(machine, frame.data, `${name}()`, carriedBy(call));
  // pandas takes a longer separator for a pattern.
  const [separator = null] = args;
  const isPlain =
    separator === null ||
    (separator instanceof Text && (separator.value.length === 1 || PLAIN_TEXT.test(separator.value)));
  if (name === 'split' && isPlain && args.length < 2 && call.only() && isSingle(obscured)) {
    const split = { whole: frame.data.columns[0], separator: textOf(separator) ?? null };
    return machine.frame(withColumns(obscured, [{ ...obscured.columns[0], split }]));
  }
  // These may give several columns, whose names we cannot know.
  const spreads = name === 'get_dummies' || call.flag('expand');
  if (!spreads) return machine.frame(obscured);
  return machine.frame(
    mapColumns({ ...obscured, form: 'frame' }, (column) => ({ ...column, name: WILDCARD })),
  );
}
