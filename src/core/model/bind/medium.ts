import { InputError, quoteList } from '../../errors';
import { findColumn, requireColumn, type Column, type Table } from '../../table/table';
import type { Medium } from '../model';
import { setBy, setting } from '../../settings';

const SAMPLED_LEVELS = 200;
/** Names and categories have a word or two. */
const FEWEST_WORDS = 3;

export const isImagePath = (text: string): boolean => /\.(png|jpe?g|jfif)$/i.test(text.trim());

/** Scripts without spaces have about a word to a character. */
const isProse = (text: string) =>
  (text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|\p{L}\S*/gu)?.length ?? 0) >=
  FEWEST_WORDS;

/** The columns in which most cells are image paths, or prose. Of several with prose, those that rarely repeat. */
export function columnsHolding(medium: Medium, table: Table): Column[] {
  const fits = (text: string) =>
    medium === 'image' ? isImagePath(text) : isProse(text) && !isImagePath(text);
  const found = table.columns.flatMap((column) => {
    if (column.kind !== 'category') return [];
    const sample = column.levels.slice(0, SAMPLED_LEVELS);
    return 2 * sample.filter(fits).length > sample.length ? [column] : [];
  });
  const most = Math.max(...found.map(({ levels }) => levels.length));
  return found.filter(({ levels }) => medium === 'image' || 4 * levels.length > most);
}

/** The column to feed an image or text model: the one named, or else the only one that fits. */
export function mediumColumn(
  medium: Medium,
  table: Table,
  features: readonly string[] | undefined,
  reserved: readonly string[],
): Column {
  const content = medium === 'image' ? 'paths of PNG or JPEG files' : 'texts';
  if (features) {
    if (features.length === 1) return requireColumn(table, features[0], "the model's input");
    throw new InputError(
      `The model reads one column, of ${content}, but ${setting('features')} names ${features.length}.`,
    );
  }
  const taken = new Set(reserved.map((name) => findColumn(table, name)));
  const free = { ...table, columns: table.columns.filter((column) => !taken.has(column)) };
  const found = columnsHolding(medium, free);
  if (found.length === 1) return found[0];
  throw new InputError(
    found.length === 0
      ? `The model reads ${content}, and no column seems to hold those. Name the column${setBy('features')}.`
      : `The model reads ${content}, which ${quoteList(found.map(({ name }) => name))} all hold. Name one${setBy('features')}.`,
  );
}
