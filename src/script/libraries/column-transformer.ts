import { sideBySide } from '../frames/concat';
import { isTable, singleColumn, withColumns, type Data } from '../frames/data';
import { labelOf, selectColumns, selectPositions } from '../frames/select';
import type { Call } from '../run/call';
import { callBack } from '../run/members';
import { Frame, oneOrMany, PyObject, reasonOf, Slice, textOf, Unknown, type Value } from '../run/values';
import { applyStep } from './composition';
import { STEP_LISTS, stepsOf, type Estimator } from './estimators';

function columnsFor(call: Call, data: Data, key: Value): Data {
  const { machine } = call;
  const chosen = key instanceof PyObject ? callBack(key, call, machine.frame(data)) : key;
  const first = chosen instanceof Slice ? (chosen.start ?? chosen.stop) : oneOrMany(chosen)[0];
  const selected = (typeof first === 'number' ? selectPositions : selectColumns)(machine, data, chosen);
  return labelOf(chosen) !== undefined && selected.columns.length === 1
    ? singleColumn(data, selected.columns[0])
    : selected;
}

/** What a ColumnTransformer or FeatureUnion makes of `input`, having been fitted on `fitted`. */
export function transformColumns(call: Call, composite: Estimator, fitted: Data, input: Data): Value {
  const { machine } = call;
  const { parameters } = composite;
  const steps = stepsOf(composite);
  if (!steps || parameters.incomplete || !isTable(input))
    return new Unknown(
      reasonOf(machine, parameters.get(0, ...STEP_LISTS), `the ${composite.name}`),
      false,
      input,
    );
  const chosen = steps.map((step) => ({
    ...step,
    data: step.columns === undefined ? input : columnsFor(call, input, step.columns),
  }));
  const remainder = (data: Data) =>
    withColumns(
      data,
      data.columns.flatMap((column, i) => {
        const uses = chosen.flatMap((step) =>
          step.data.columns.filter(
            ({ value, name }) => name === input.columns[i]?.name && value === input.columns[i].value,
          ),
        );
        return uses.some(({ maybe }) => maybe === column.maybe || !maybe)
          ? []
          : [{ ...column, maybe: uses.at(0)?.maybe ?? column.maybe }];
      }),
    );
  const groups = [
    ...chosen.map((step) => ({
      ...step,
      fittedOn:
        fitted === input || step.columns === undefined
          ? fitted === input
            ? step.data
            : fitted
          : columnsFor(call, fitted, step.columns),
    })),
    {
      name: 'remainder',
      value: parameters.option('remainder'),
      data: remainder(input),
      fittedOn: remainder(fitted),
    },
  ];
  const parts: Data[] = [];
  for (const { name, value, data, fittedOn } of groups) {
    if (value === undefined || textOf(value) === 'drop' || (data.columns.length === 0 && !data.rest))
      continue;
    const given = machine.frame(data);
    const result = applyStep(call, value, fitted === input ? given : machine.frame(fittedOn), given);
    if (!(result instanceof Frame))
      return new Unknown(reasonOf(machine, result, `the step "${name}"`), false, input);
    const prefix = parameters.flag('verbose_feature_names_out', true) ? `${name}__` : '';
    parts.push(
      withColumns(
        { ...result.data, rows: input.rows, gapped: input.gapped, numbered: input.numbered },
        result.data.columns.map((column) => ({ ...column, name: prefix + column.name })),
      ),
    );
  }
  return machine.frame(
    parts.length > 0 ? sideBySide(machine, parts) : { ...input, columns: [], rest: undefined },
  );
}
