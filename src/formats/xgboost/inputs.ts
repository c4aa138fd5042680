import { InputError, quoteList } from '../../core/errors';
import { requireNumber } from '../../core/model/features';
import type { Feature, ModelInput } from '../../core/model/model';
import { isMissing } from '../../core/table/cells';
import type { Cell } from '../../core/table/table';
import type { CategoryNames, Learner } from './document';

/** How a model's training values were held, which its file does not record. */
export interface Handed {
  /** In a sparse matrix, whose zeros XGBoost takes for missing. */
  readonly sparse: boolean;
  readonly isFloat32?: boolean;
  /** Worked out in ways that differ from ours in the last digit of a float32. */
  readonly isRounded?: boolean;
}

export interface Encoding extends Partial<Handed> {
  /** The wrapper's `missing` parameter, such as -999. */
  readonly missing?: number;
}

/** XGBoost's thresholds are training values themselves, so one that we work out a shade lower would go the other way. */
const raised = (value: number) => value + 4e-7 * (Math.abs(value) + 4);

function decodeCategories({ offsets, values }: CategoryNames): Cell[] {
  if (!offsets) return Array.from(values);
  const bytes = Uint8Array.from(values);
  const decoder = new TextDecoder();
  return Array.from(offsets)
    .slice(1)
    .map((end, code) => decoder.decode(bytes.subarray(offsets[code], end)));
}

/** Before 3.4, names were measured in characters and cut in bytes, so one wide character shifts the rest. */
const namesAreDamaged = ({ offsets, values }: CategoryNames, version: readonly number[]) =>
  offsets !== undefined &&
  version[0] === 3 &&
  version[1] < 4 &&
  Array.from(values).some((byte) => byte < 0 || byte > 127);

function categoryEncoder(title: string, categories: readonly Cell[]) {
  const codeOf = new Map(categories.map((category, code) => [category, code]));
  return (cell: Cell): number => {
    const code = isMissing(cell) ? NaN : codeOf.get(cell);
    if (code !== undefined) return code;
    throw new InputError(
      `${title} has the category "${cell}", which XGBoost refuses because it was not there in training. ` +
        `The model knows ${quoteList(categories)}. Empty those cells or remove their rows.`,
    );
  };
}

function numberEncoder({ missing = NaN, sparse, isRounded }: Encoding): Feature['encode'] {
  if (Number.isNaN(missing) && !sparse && !isRounded) return undefined;
  return (cell) => {
    const value = requireNumber(cell);
    if (Math.fround(value) === Math.fround(missing) || (sparse && value === 0)) return NaN;
    return isRounded ? raised(value) : value;
  };
}

export function readInputs(learner: Learner, version: readonly number[], encoding: Encoding) {
  const booster = learner.gradient_booster;
  const stored = booster.name === 'gbtree' ? booster.model.cats?.enc : undefined;
  const encodeNumber = numberEncoder(encoding);
  const inputs: ModelInput[] = [];
  const features: Feature[] = [];

  for (let input = 0; input < learner.learner_model_param.num_feature; input++) {
    const name = learner.feature_names.at(input);
    const title = name === undefined ? `Input ${input}` : `Column "${name}"`;
    const names = stored?.at(input);
    if (learner.feature_types[input] !== 'c') {
      inputs.push({ name, type: 'number' });
      features.push({ input, encode: encodeNumber });
    } else if (!names?.values.length) {
      // Where XGBoost can store names and has none, it was trained on the codes themselves.
      inputs.push({ name, type: 'number', categoryNamesLost: !stored });
      features.push({ input, encode: (cell) => Math.trunc((encodeNumber ?? requireNumber)(cell)) });
    } else if (namesAreDamaged(names, version)) {
      throw new InputError(
        `${title} has non-ASCII category names, which XGBoost ${version.join('.')} damaged on saving. ` +
          'Train with XGBoost 3.4 or later, or give the categories ASCII names.',
      );
    } else {
      const categories = decodeCategories(names);
      inputs.push({ name, type: 'category', categories });
      features.push({ input, encode: categoryEncoder(title, categories) });
    }
  }
  return { inputs, features };
}
