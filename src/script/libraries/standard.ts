import { combine, statistic, unlessGaps } from '../frames/combine';
import { computed } from '../frames/compute';
import { concatenate } from '../frames/concat';
import { asArray, transformed, withColumns } from '../frames/data';
import { inSparseMatrix } from '../frames/encode';
import { aliases, Call, type Functions } from '../run/call';
import { Class } from '../run/definitions';
import { listed } from '../run/loops';
import { callBack, callMethod, callValue } from '../run/members';
import { widen } from '../run/unknown';
import { Dict, Frame, List, NativeFunction, textsOf } from '../run/values';
import { BUILTINS } from './builtins';
import { Estimator } from './estimators';
import { columnwise } from './pandas';
import { matches, safePattern, substitute } from './patterns';

const search = (anchor: string) => (call: Call) => {
  const [pattern, text] = [call.text(0), call.text(1)];
  return pattern === undefined || text === undefined || call.values().length > 2
    ? undefined
    : matches(safePattern(`${anchor}(?:${pattern})`), text);
};

const scaling = (scaler: string) => (call: Call) =>
  call.values().length > 1
    ? columnwise(call)
    : callMethod(
        new Estimator(scaler, call.with([], new Map())),
        new Call(call.machine, 'fit_transform', call.values()),
      );

/** Small helpers of the standard library and its near neighbours. */
export const STANDARD: Functions = {
  ...aliases('copy.copy copy.deepcopy sklearn.clone', (call: Call) => {
    const [value] = call.args;
    if (value instanceof Estimator) return value.copy(call.machine, call.name !== 'clone');
    const copies = value instanceof Frame || value instanceof List || value instanceof Dict;
    return copies ? callMethod(value, new Call(call.machine, 'copy', [])) : value;
  }),
  'dataclasses.field'(call) {
    const factory = call.option('default_factory');
    return factory === undefined ? call.option('default') : callBack(factory, call);
  },
  'functools.partial': ({ args: [target = null, ...fixed], keywords }) =>
    new NativeFunction((call) =>
      callValue(target, call.with([...fixed, ...call.args], new Map([...keywords, ...call.keywords]))),
    ),
  'collections.namedtuple'(call) {
    const fields = textsOf(call.args[1])?.flatMap((names) => names.split(/[\s,]+/));
    return fields && new Class(call.text(0) ?? '', call.machine.scope(), undefined, fields);
  },
  'builtins.dict.fromkeys'({ machine, args: [keys, value = null] }) {
    const items = listed(machine, keys);
    return items && machine.dict(items.map((key) => [key, value]));
  },
  'collections.OrderedDict': (call) => BUILTINS.dict(call),
  'scipy.winsorize': columnwise,
  'scipy.hstack'({ machine, args }) {
    const joined = concatenate(machine, args[0], true)?.data;
    return joined && machine.frame(asArray(withColumns(joined, inSparseMatrix(joined.columns))));
  },
  'sklearn.scale': scaling('StandardScaler'),
  'sklearn.minmax_scale': scaling('MinMaxScaler'),
  'sklearn.robust_scale': scaling('RobustScaler'),
  'sklearn.binarize': (call) =>
    call.args[0] instanceof Frame
      ? computed(call.machine, '>', [call.args[0], call.get(1, 'threshold') ?? 0])
      : undefined,
  'scipy.zscore'(call) {
    const [frame] = call.args;
    if (!(frame instanceof Frame) || call.values().length > 1) return columnwise(call);
    const { columns, rows } = frame.data;
    const scored = columns.map((column) => {
      const mean = unlessGaps(statistic(column, rows, 'mean'), column, rows);
      return combine('/', [combine('-', [column, mean]), statistic(column, rows, 'deviation')]);
    });
    return call.machine.frame(transformed(frame.data, scored));
  },
  'typing.cast': (call) => call.get(1, 'val'),
  'tqdm.tqdm': ({ args }) => args[0],
  'random.shuffle': ({ machine, args }) => (
    widen(machine, args[0] ?? null, machine.cannotFollow('shuffle()'), false),
    null
  ),
  're.sub': (call) =>
    call.values().length === 3 ? substitute(call.text(0), call.text(1), call.text(2)) : undefined,
  're.search': search(''),
  're.match': search('^'),
};
