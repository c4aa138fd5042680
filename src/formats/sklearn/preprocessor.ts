// A transformer that was fitted apart from the model, and has to be matched to its inputs.
import { InputError, quoteList, refusal } from '../../core/errors';
import type { Model } from '../../core/model/model';
import { confirmingOnly } from '../../core/model/witness';
import type { SavedOutput } from '../../core/prepare/replayer';
import type { Cell } from '../../core/table/table';
import type { PyObject } from '../pickle/values';
import { feed } from './feed';
import { rawFrame, type Lane } from './frame';
import { columnsEntering, transform } from './transformers';
import { labelEncoded } from './transformers/encoders';

export interface Preprocessor {
  /** The names of the columns that it gives; absent when only running it would tell. */
  readonly outputs?: readonly (string | undefined)[];
  readonly sparse: boolean;
  /** The model with this step in front of it. */
  precede(model: Model): Model;
}

export function namesInputsOf({ outputs }: Pick<Preprocessor, 'outputs'>, model: Model): boolean {
  const inputs = new Set(model.inputs.map(({ name }) => name));
  return (
    !!outputs &&
    new Set(outputs).size === outputs.length &&
    outputs.every((name) => name !== undefined && inputs.has(name))
  );
}

/** The step's outputs replace the inputs of those names, and the other inputs stay raw columns. */
function feedByName(names: readonly (string | undefined)[], lanes: readonly Lane[], model: Model): Model {
  const laneOf = new Map(lanes.map((lane) => [lane.name, lane]));
  const allNames = [...names];
  const positionOf = new Map(names.map((name, position) => [name, position]));
  const fed = model.inputs.map(
    ({ name }) => laneOf.get(name) ?? { name, source: positionOf.get(name) ?? allNames.push(name) - 1 },
  );
  return feed(allNames, fed, model);
}

export function readPreprocessor(transformer: PyObject, sparse: boolean): Preprocessor {
  const names = columnsEntering([transformer]);
  if (!names) return { sparse, precede: (model) => model };
  const frame = transform(transformer, { ...rawFrame(names), sparse });
  const { lanes } = frame;
  const outputs = lanes.map(({ name }) => name);
  const recorded = confirmingOnly(frame.witnesses) ?? [];
  const inFrontOf = (model: Model) => {
    if (namesInputsOf({ outputs }, model)) return feedByName(names, lanes, model);
    if (lanes.length !== model.inputs.length) {
      const listed = outputs.every((name) => name !== undefined) ? ` (${quoteList(outputs, 4)})` : '';
      throw new InputError(
        `The ${transformer.type.name} gives ${lanes.length} columns${listed}, but what follows it takes ${model.inputs.length}, ` +
          'and their names do not show which is which. Save the steps and the model together as one Pipeline.',
      );
    }
    // A nameless step that keeps each column in its place need not hide the model's names.
    const keepsPlaces = names.length === lanes.length && lanes.every(({ source }, at) => source === at);
    return feed(keepsPlaces ? names.map((name, at) => name ?? model.inputs[at].name) : names, lanes, model);
  };
  return {
    outputs,
    sparse: frame.sparse,
    precede(model) {
      const fed = inFrontOf(model);
      // It may have been fitted on other rows than the model, so its record cannot speak against any.
      return { ...fed, witnesses: [...(fed.witnesses ?? []), ...recorded] };
    },
  };
}

/** Each output of a fitted transformer that is a function of one input. A value that it refuses becomes a gap. */
export function outputsOf(transformer: PyObject, isFloat32?: boolean): (SavedOutput | undefined)[] {
  const lanes =
    transformer.type.name === 'LabelEncoder'
      ? [labelEncoded(transformer, { source: 0 })]
      : transform(transformer, rawFrame(columnsEntering([transformer]) ?? [], isFloat32)).lanes;
  const lenient = (map: (cell: Cell) => Cell) => (cell: Cell) => {
    try {
      return map(cell);
    } catch (error) {
      refusal(error);
      return NaN;
    }
  };
  return lanes.map(({ source, map }) =>
    typeof source === 'number' ? { input: source, map: map && lenient(map) } : undefined,
  );
}
