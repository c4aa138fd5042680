import { CELL_FUNCTIONS } from '../../core/prepare/cell-functions';
import { searched } from '../frames/data';
import { aliases, entry, type Call, type Methods } from '../run/call';
import { formatValue } from '../run/operators';
import { allKnown, itemsOf, Text, textOf, textsOf, type Value } from '../run/values';
import { PATH_METHODS } from './paths';
import { matches, safePattern, substitute } from './patterns';

const affix = (name: 'startsWith' | 'endsWith') => (text: string, call: Call) => {
  const parts = textsOf(call.args[0]);
  const found = parts?.some((part) => text[name](part));
  return name === 'startsWith' && !parts?.some((part) => part.startsWith(text.slice(0, -1)))
    ? found
    : searched(text, found);
};

const TEXT_METHODS: Methods<string> = {
  ...aliases('strip lstrip rstrip lower upper title capitalize replace', (text: string, call: Call) => {
    const name = call.name.replace('str.', '') as 'strip';
    const args = allKnown(call.args.map(textOf));
    if (call.flag('regex')) return substitute(args?.[0], args?.[1], text);
    return args && call.machine.text(String(CELL_FUNCTIONS[name](text, ...args)));
  }),
  startswith: affix('startsWith'),
  endswith: affix('endsWith'),
  contains: (text, call) =>
    matches(safePattern(call.text(0, 'pat'), call.flag('case', true) ? '' : 'i'), text),
  match: (text, call) =>
    call.only() && call.text(0) !== undefined
      ? matches(safePattern(`^(?:${call.text(0)})`), text)
      : undefined,
  split(text, call) {
    const separator = call.args.length === 0 ? /\s+/ : call.args.length === 1 ? call.text(0) : undefined;
    const parts = separator ? (call.args.length === 0 ? text.trim() : text).split(separator) : undefined;
    return parts && call.machine.list(parts.map((part) => new Text(part)));
  },
  join(text, { machine, args }) {
    const parts = itemsOf(args[0])?.some((item) => item instanceof Text && item.maybe)
      ? undefined
      : textsOf(args[0]);
    return parts && machine.text(parts.join(text));
  },
  format(text, { machine, args, keywords }) {
    let [next, known] = [0, true];
    const filled = text.replace(/\{([^{}]*)\}/g, (_, field: string) => {
      const value: Value | undefined =
        field === '' ? args[next++] : (keywords.get(field) ?? args[Number(field)]);
      const written = value === undefined ? undefined : formatValue(value);
      known &&= written !== undefined;
      return written ?? '';
    });
    return known ? machine.text(filled) : undefined;
  },
};

/** A path is a text to us, so a text also has a path's methods. */
export function textMethod(owner: Text, call: Call): Value | undefined {
  const result = (entry(TEXT_METHODS, call.name.replace('str.', '')) ?? entry(PATH_METHODS, call.name))?.(
    owner.value,
    call,
  );
  return result instanceof Text && owner.maybe ? new Text(result.value, undefined, owner.maybe) : result;
}
