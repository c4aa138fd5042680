import { InputError } from '../../core/errors';
import type { ModelInput } from '../../core/model/model';
import { cellNumber, isMissing, isMissingMark } from '../../core/table/cells';
import type { Cell } from '../../core/table/table';
import { corrupt } from '../booster/validate';
import { categoryHash } from './category-hash';
import type { Document } from './document';

const MOST_REMEMBERED_CELLS = 100_000;

export function readInputs({ features_info: info }: Document): ModelInput[] {
  const columns = [
    ...info.float_features.map((column) => ({ ...column, type: 'number' as const })),
    ...info.categorical_features.map((column) => ({ ...column, type: 'category' as const })),
  ].sort((a, b) => a.flat_feature_index - b.flat_feature_index);
  if (columns.some((column, i) => column.flat_feature_index !== i))
    throw corrupt('its list of columns has gaps');
  return columns.map(({ feature_id, type }) => ({ name: feature_id || undefined, type }));
}

/** How a script may have spelled a cell: CatBoost takes only text and integers, and no missing values. */
function spellings(cell: Cell): string[] {
  const text = isMissing(cell) ? '' : String(cell);
  const bare = text.trim();
  const lower = bare.toLowerCase();
  const cased = [bare, lower, bare.toUpperCase(), lower.replace(/^./, (first) => first.toUpperCase())];
  const number = cellNumber(cell);
  const numeric = number !== undefined && Number.isInteger(number) ? [`${number}`, `${number}.0`] : [];
  return [
    text,
    ...cased,
    ...cased.map((other) => ` ${other}`),
    ...numeric,
    ...(isMissingMark(text) ? ['nan', 'None', '<NA>'] : []),
  ];
}

/**
 * Hashes the cells of one categorical column. The file keeps no list of its categories, but it can be asked
 * whether it knows a hash, and so which spelling of a cell it was trained on.
 */
export function categoryHasher(document: Document, index: number) {
  const { categorical_features: columns, ctrs, cat_features_hash: names } = document.features_info;
  const column = columns.at(index);
  if (!column) throw corrupt(`it tests categorical column ${index}, but there are ${columns.length}`);
  const tested = new Set(column.values);
  const named = new Set(names.map(({ hash }) => hash | 0));
  const counted = ctrs.find(
    ({ elements: [first, ...rest] }) =>
      rest.length === 0 && 'cat_feature_index' in first && first.cat_feature_index === index,
  );
  const counts = counted && document.ctr_data.get(counted.identifier);
  const known = (hash: number) => tested.has(hash) || (counts ? counts.placeOf(hash) >= 0 : named.has(hash));

  const remembered = new Map<Cell, number>();
  return (cell: Cell): number => {
    if (remembered.has(cell)) return remembered.get(cell)!;
    const [exact, ...others] = spellings(cell).map(categoryHash);
    const alike = known(exact) ? [exact] : [...new Set(others)].filter(known);
    if (alike.length === 0 && isMissing(cell)) {
      throw new InputError(
        `Column "${column.feature_id || column.flat_feature_index}" has missing values, which CatBoost refuses in a ` +
          'categorical column. Fill them in the data as they were filled for training.',
      );
    }
    const hash = alike.length === 1 ? alike[0] : exact;
    if (remembered.size < MOST_REMEMBERED_CELLS) remembered.set(cell, hash);
    return hash;
  };
}
