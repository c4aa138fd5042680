// The package category_encoders. Each encoder changes its `cols` where they stand, and passes the others on.
import { InputError } from '../../../core/errors';
import type { Witness } from '../../../core/model/witness';
import { countsWitness } from '../../../core/proof/statistics';
import { isMissing } from '../../../core/table/cells';
import type { Cell } from '../../../core/table/table';
import { corrupt } from '../../pickle/limits';
import { itemsOf, pandasTable } from '../../pickle/pandas';
import { asDict, asNumber, type PyObject, type PyValue } from '../../pickle/values';
import { checkWidth, describeLane, LANE_COST, mapped, type Lane, type TransformerReader } from '../frame';
import { asCell, unsupportedOption } from '../objects';
import { coded, lookedUp } from './encoders';

/** The codes that its OrdinalEncoder gives to what it did not learn. */
const [UNKNOWN_CODE, MISSING_CODE] = [-1, -2];

/** How one column is encoded. `valueOf` takes undefined for a category that was not learnt. */
interface Encoding {
  readonly categories: readonly Cell[];
  readonly outputs: readonly { readonly name: PyValue; valueOf(category: Cell | undefined): number }[];
}

type ColumnReader = (encoder: PyObject, column: PyValue) => Encoding;

export const isCategoryEncoder = ({ type }: PyObject): boolean => type.kind.startsWith('category_encoders.');

/** These give a training row another value than they give it afterwards. */
export const encodesTrainingApart = (encoder: PyObject): boolean =>
  isCategoryEncoder(encoder) &&
  (/^(LeaveOneOut|CatBoost)/.test(encoder.type.name) || encoder.get('randomized') === true);

/** Their names, or their numbers in an array. Before 2.6 an encoder recorded only its outputs. */
function inputColumns(encoder: PyObject): readonly PyValue[] {
  const outputsOf = encoder.get('ordinal_encoder') ? encoder.object('ordinal_encoder') : encoder;
  const columns = encoder.get('feature_names_in_')
    ? encoder.list('feature_names_in_')
    : outputsOf.list('feature_names');
  if (columns.length !== encoder.number('_dim')) throw unsupportedOption(encoder, 'choice of columns');
  encoder.allowance.spend(checkWidth(columns.length) * LANE_COST);
  return columns;
}

export const categoryEncoderColumns = (encoder: PyObject): (string | undefined)[] =>
  inputColumns(encoder).map((name) => (typeof name === 'string' ? name : undefined));

/** A column's entry in `mapping`, which is a dict by column, or a list of dicts that each name theirs. */
function mappingOf(encoder: PyObject, column: PyValue): PyValue | undefined {
  const mapping = encoder.require('mapping');
  if (mapping instanceof Map) return mapping.get(column);
  return encoder
    .list('mapping')
    .map(asDict)
    .find((entry) => entry.get('col') === column)
    ?.get('mapping');
}

/** Each column of a mapping, with its values by key. */
function lookUps(encoder: PyObject, column: PyValue): { name: PyValue; values: Map<Cell, number> }[] {
  const mapping = mappingOf(encoder, column);
  const byKey = (keys?: readonly PyValue[], values?: readonly PyValue[]) => {
    if (!keys || !values) throw unsupportedOption(encoder, 'kind of categories');
    encoder.allowance.spend(keys.length);
    return new Map(keys.map((key, at) => [asCell(key), asNumber(values[at] ?? NaN)]));
  };
  if (mapping instanceof Map)
    return [{ name: column, values: byKey([...mapping.keys()], [...mapping.values()]) }];
  const table = pandasTable(mapping);
  if (!table?.names?.length) throw corrupt(`a ${encoder.type.name} lacks the mapping of a column`);
  const keys = table.index();
  return table.names.map((name, at) => ({ name, values: byKey(keys, table.column(at)) }));
}

/** `handle_unknown` or `handle_missing`. CountEncoder may have one for each column. */
function policyOf(encoder: PyObject, name: 'unknown' | 'missing', column: PyValue): string | number {
  const saved = encoder.get(`handle_${name}`) ?? 'value';
  const policy = saved instanceof Map ? (saved.get(column) ?? 'value') : saved;
  if (typeof policy === 'string' || typeof policy === 'number') return policy;
  throw unsupportedOption(encoder, `handle_${name}`);
}

/** What a policy makes of a value for which `usual` is the default. */
const under = (policy: string | number, usual: number): number =>
  typeof policy === 'number' ? policy : policy === 'return_nan' ? NaN : usual;

const readOrdinal: ColumnReader = (encoder, column) => {
  const [{ values: codes }] = lookUps(encoder, column);
  const [unknown, missing] = [policyOf(encoder, 'unknown', column), policyOf(encoder, 'missing', column)];
  const valueOf = (category: Cell | undefined) => {
    const code = codes.get(category!) ?? under(unknown, UNKNOWN_CODE);
    return code === MISSING_CODE ? under(missing, code) : code;
  };
  return { categories: [...codes.keys()], outputs: [{ name: column, valueOf }] };
};

/** Most encoders number the categories, and look those numbers up. */
const readByCode: ColumnReader = (encoder, column) => {
  const { categories, outputs } = readOrdinal(encoder.object('ordinal_encoder'), column);
  const isSeries = encoder.require('mapping') instanceof Map;
  return {
    categories,
    outputs: lookUps(encoder, column).map(({ name, values }) => ({
      name: isSeries ? column : name,
      valueOf(category) {
        const code = outputs[0].valueOf(category);
        return (
          values.get(Number.isNaN(code) && encoder.type.name === 'OneHotEncoder' ? MISSING_CODE : code) ?? NaN
        );
      },
    })),
  };
};

const readCount: ColumnReader = (encoder, column) => {
  const [{ values: counts }] = lookUps(encoder, column);
  const lumped = asDict(asDict(encoder.get('_min_group_categories') ?? new Map()).get(column) ?? new Map());
  const groups = new Map([...lumped].map(([category, group]) => [asCell(category), asCell(group)]));
  const [unknown, missing] = [policyOf(encoder, 'unknown', column), policyOf(encoder, 'missing', column)];
  const otherwise = under(unknown, missing === 'return_nan' ? NaN : 0);
  const valueOf = (category: Cell | undefined) => {
    const count = counts.get(groups.get(category!) ?? category!) ?? NaN;
    return Number.isNaN(count) ? otherwise : count;
  };
  return { categories: [...counts.keys(), ...groups.keys()], outputs: [{ name: column, valueOf }] };
};

function sumsAndCounts(encoder: PyObject, column: PyValue) {
  const [sums, counts] = lookUps(encoder, column).map(({ values }) => values) as (
    Map<Cell, number> | undefined
  )[];
  if (!sums || !counts) throw corrupt(`a ${encoder.type.name} lacks its counts`);
  return { sums, counts };
}

/** Once fitted, LeaveOneOutEncoder gives each category's mean, and CatBoostEncoder smooths it with `a` more rows. */
const readMean: ColumnReader = (encoder, column) => {
  const { sums, counts } = sumsAndCounts(encoder, column);
  const [prior, extra] = [encoder.number('_mean'), asNumber(encoder.get('a') ?? 0)];
  const [unknown, missing] = [policyOf(encoder, 'unknown', column), policyOf(encoder, 'missing', column)];
  const valueOf = (category: Cell | undefined) => {
    if (category === undefined) return under(unknown, prior);
    const count = counts.get(category) ?? 0;
    const mean = count > 1 ? (sums.get(category)! + prior * extra) / (count + extra) : prior;
    return isMissing(category) ? under(missing, mean) : mean;
  };
  return { categories: [...counts.keys()], outputs: [{ name: column, valueOf }] };
};

function encodedLanes(
  encoder: PyObject,
  column: PyValue,
  lane: Lane,
  { outputs, ...learnt }: Encoding,
): Lane[] {
  const categories = [...new Set([...learnt.categories, NaN])];
  const present = (cell: Cell) => {
    if (!isMissing(cell)) return cell;
    throw new InputError(
      `${describeLane(lane)} has a missing value, which the model's ${encoder.type.name} refuses.`,
    );
  };
  const checked = policyOf(encoder, 'missing', column) === 'error' ? mapped(lane, present) : lane;
  const codes = coded(encoder, checked, categories, policyOf(encoder, 'unknown', column) === 'error');
  encoder.allowance.spend(checkWidth(outputs.length) * categories.length);
  return outputs.map((output) => ({
    ...lookedUp(
      codes,
      categories.map((category) => output.valueOf(category)),
      output.valueOf(undefined),
    ),
    name: typeof output.name === 'string' ? output.name : undefined,
    isFloat32: false,
  }));
}

const eachColumn =
  (read: ColumnReader): TransformerReader =>
  (encoder, frame) => {
    for (const option of ['hierarchy', 'composite_cols', 'min_group_lumping_']) {
      const value = encoder.get(option);
      if (value && !(value instanceof Map && value.size === 0)) throw unsupportedOption(encoder, option);
    }
    const columns = inputColumns(encoder);
    if (columns.length !== frame.lanes.length)
      throw corrupt(
        `${encoder.type.name} takes ${columns.length} columns but is given ${frame.lanes.length}`,
      );
    const encoded = new Set(itemsOf(encoder.require('cols')));
    const constant = new Set(itemsOf(encoder.get('invariant_cols') ?? encoder.get('drop_cols')));
    const lanes = columns.flatMap((column, at) => {
      if (!encoded.has(column)) return frame.lanes[at];
      const { categories, outputs } = read(encoder, column);
      const kept = outputs.filter(({ name }) => !constant.has(name));
      return encodedLanes(encoder, column, frame.lanes[at], { categories, outputs: kept });
    });
    return { ...frame, lanes, sparse: false };
  };

/** For the encoders that hide their training values from the model's own record. */
export function countedCategories(encoder: PyObject): Witness[] {
  const encoded = new Set(itemsOf(encoder.require('cols')));
  const counts = inputColumns(encoder).map((column) =>
    encoded.has(column) ? sumsAndCounts(encoder, column).counts : undefined,
  );
  return [countsWitness(counts, encoder.type.name)];
}

const qualified = (names: string) => names.replace(/\w+/g, 'category_encoders.$&Encoder');

export const MEAN_ENCODERS = qualified('LeaveOneOut CatBoost');

export const CATEGORY_ENCODERS: [classes: string, reader: TransformerReader][] = [
  [qualified('Ordinal'), eachColumn(readOrdinal)],
  [qualified('OneHot Binary BaseN Target WOE JamesStein MEstimate Quantile'), eachColumn(readByCode)],
  [qualified('Count'), eachColumn(readCount)],
  [MEAN_ENCODERS, eachColumn(readMean)],
];
