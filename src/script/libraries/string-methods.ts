import type { CellFunction } from '../../core/prepare/recipe';
import { carriedBy, compute, obscure } from '../frames/compute';
import { WILDCARD } from '../frames/data';
import type { Call } from '../run/call';
import { Frame, Text, type Value } from '../run/values';

const PLAIN_TEXT = /^[^\\^$.|?*+()[\]{}]*$/;
const STRING_FUNCTIONS: Record<string, CellFunction> = {
  ...Object.fromEntries(
    ['strip', 'lstrip', 'rstrip', 'lower', 'upper', 'replace', 'contains', 'startswith', 'endswith'].map(
      (name) => [name, name as CellFunction],
    ),
  ),
  strip_chars: 'strip',
  to_lowercase: 'lower',
  to_uppercase: 'upper',
  starts_with: 'startswith',
  ends_with: 'endswith',
};

export function stringMethod(frame: Frame, name: string, call: Call): Value {
  const { machine, args } = call;
  const isPattern =
    name === 'contains'
      ? call.flag('regex', true) !== false
      : call.flag('regex') !== false || (frame.data.polars && name === 'replace');
  const literal =
    args.every((arg) => arg instanceof Text) &&
    call.only('regex', 'na') &&
    (!isPattern || PLAIN_TEXT.test(call.text(0) ?? ''));
  if (literal && Object.hasOwn(STRING_FUNCTIONS, name))
    return machine.frame(compute(machine, STRING_FUNCTIONS[name], [frame, ...args]));
  const obscured = obscure(machine, frame.data, `${name}()`, carriedBy(call));
  // These may give several columns, whose names we cannot know.
  const spreads = name === 'get_dummies' || call.flag('expand');
  return machine.frame(
    spreads
      ? {
          ...obscured,
          form: 'frame',
          columns: obscured.columns.map((column) => ({ ...column, name: WILDCARD })),
        }
      : obscured,
  );
}
