import * as z from 'zod';
import { InputError } from '../../core/errors';
import type { Cell } from '../../core/table/table';
import { corrupt, parseJson, validated } from '../booster/validate';

/** The `key=value` lines of the header or of one tree. */
export type Section = ReadonlyMap<string, string>;

export interface Document {
  readonly header: Section;
  readonly trees: readonly Section[];
  /** Whether each tree saw only some rows. Unset where the file lists no parameters. */
  readonly isSubsampled?: boolean;
  /** Columns that were declared categorical, where the file lists them by position. */
  readonly declaredCategorical: ReadonlySet<number>;
  /** The categories of each pandas categorical column, in column order, without saying which columns. */
  readonly pandasCategories: readonly (readonly Cell[])[];
}

export const words = (section: Section, key: string): string[] => section.get(key)?.match(/[^ ]+/g) ?? [];

export const parseNumber = (word: string): number => Number(word.replace('inf', 'Infinity'));

export const numbers = (section: Section, key: string): number[] => words(section, key).map(parseNumber);

function readSection(text: string): Section {
  return new Map(
    text.split(/\r?\n/).map((line) => {
      const [key] = line.split('=', 1);
      return [key, line.slice(key.length + 1)];
    }),
  );
}

const categoryLists = z
  .array(z.array(z.union([z.string(), z.number(), z.boolean().transform(Number)])))
  .nullable();

export function readDocument(text: string): Document {
  if (!/^\s*tree\r?\n/.test(text)) {
    throw new InputError("This is not a LightGBM text model. Save one with booster.save_model('model.txt').");
  }
  const end = text.indexOf('\nend of trees');
  if (end < 0) throw corrupt('it is cut short');
  const [header, ...trees] = text.slice(0, end).split('\nTree=').map(readSection);
  if (header.has('tree_sizes') && words(header, 'tree_sizes').length !== trees.length) {
    throw corrupt('it lists more or fewer trees than it holds');
  }
  const trailer = text.slice(end);
  // Cut off before its last line, a model trained from Python would lose its category lists unnoticed.
  if (trailer.includes('\nparameters:') && !trailer.includes('\nend of parameters'))
    throw corrupt('it is cut short');
  const declared = /^\[categorical_feature: ([\d,]+)\]/m.exec(trailer)?.[1].split(',') ?? [];
  const lists = /\npandas_categorical:([^\n]*)/.exec(trailer)?.[1] ?? 'null';
  return {
    header,
    trees,
    isSubsampled: trailer.includes('\nparameters:')
      ? /: goss\]/.test(trailer) ||
        (/\[bagging_freq: [1-9]/.test(trailer) && /bagging_fraction: 0/.test(trailer))
      : undefined,
    declaredCategorical: new Set(declared.map(Number)),
    pandasCategories: validated(categoryLists, parseJson(new TextEncoder().encode(lists)), 'LightGBM') ?? [],
  };
}
