import { InputError } from '../../core/errors';
import { categoryResolver } from '../../core/model/bind/cells';
import { requireNumber } from '../../core/model/features';
import type { Feature, ModelInput } from '../../core/model/model';
import { cellNumber } from '../../core/table/cells';
import type { Cell } from '../../core/table/table';
import { corrupt, MAX_INPUTS } from '../booster/validate';
import { placeCategoryLists, type ColumnInfo, type ListCandidates } from './category-lists';
import { parseNumber, words, type Document } from './document';

/** `[min:max]` for numbers, `code:code:…` for categories (-1 is missing), or `none`. */
function columnInfo(info: string, declaredCategorical: boolean): ColumnInfo {
  if (info === 'none') return { categorical: declaredCategorical };
  const values = info.replace(/[[\]]/g, '').split(':').map(parseNumber);
  if (info.startsWith('[')) return { categorical: false, range: { min: values[0], max: values[1] } };
  return { categorical: true, range: { min: 0, max: values.reduce((a, b) => Math.max(a, b), 0) } };
}

/** As in LightGBM, an unseen category counts as missing. */
function codeEncoder(categories: readonly Cell[]) {
  const codeOf = new Map(categories.map((category, code) => [category, code]));
  return (cell: Cell) => codeOf.get(cell) ?? NaN;
}

/** For a column whose list the file leaves open. Most cells settle it: only one reading knows them. */
function undecidedEncoder(title: string, { lists, plain }: ListCandidates) {
  const readings = lists.map((list) => {
    const [resolve, encode] = [categoryResolver(list), codeEncoder(list)];
    return (cell: Cell) => encode(resolve(cell));
  });
  if (plain) readings.push((cell) => cellNumber(cell) ?? NaN);
  return (cell: Cell): number => {
    const codes = new Set(readings.map((read) => read(cell)));
    codes.delete(NaN);
    if (codes.size <= 1) return [...codes].at(0) ?? NaN;
    throw new InputError(
      `${title} has the value "${cell}", and the LightGBM file does not say which of its category lists ` +
        'belongs to that column. Train with unordered categoricals, or with their codes as plain numbers.',
    );
  };
}

export function readInputs({ header, declaredCategorical, pandasCategories }: Document) {
  const names = words(header, 'feature_names');
  const columns = words(header, 'feature_infos').map((info, i) =>
    columnInfo(info, declaredCategorical.has(i)),
  );
  if (names.length > MAX_INPUTS) throw new InputError(`The model has more than ${MAX_INPUTS} inputs.`);
  if (names.length !== Number(header.get('max_feature_idx')) + 1 || columns.length !== names.length) {
    throw corrupt('its header disagrees on the number of features');
  }
  const unnamed = names.every((name, i) => name === `Column_${i}`);
  const inputs: ModelInput[] = [];
  const features: Feature[] = [];

  placeCategoryLists(columns, pandasCategories).forEach((candidates, input) => {
    const name = unnamed ? undefined : names[input];
    const { categorical, range } = columns[input];
    if (candidates.lists.length === 0) {
      inputs.push({ name, type: 'number', trainedOn: categorical ? undefined : range });
      features.push({ input, encode: categorical ? (cell) => Math.trunc(requireNumber(cell)) : undefined });
    } else if (candidates.lists.length === 1 && !candidates.plain) {
      inputs.push({ name, type: 'category', categories: candidates.lists[0] });
      features.push({ input, encode: codeEncoder(candidates.lists[0]) });
    } else {
      inputs.push({ name, type: 'category' });
      features.push({
        input,
        encode: range ? undecidedEncoder(`Column "${names[input]}"`, candidates) : () => NaN,
      });
    }
  });
  return { inputs, features };
}
