import { InputError } from '../../core/errors';
import { setting } from '../../core/settings';

const MEGABYTE = 2 ** 20;

// docs/data-files.md states each of these.
export const MAX_FILE_BYTES = 16_384 * MEGABYTE;
export const MAX_WORKBOOK_BYTES = 500 * MEGABYTE;
export const MAX_ROW_LENGTH = 4_000_000;
export const MAX_COLUMNS = 20_000;
export const MAX_CELLS = 1_000_000_000;
export const MAX_LEVELS = 16_000_000;
export const MAX_NESTING = 32;

export const formatCount = (count: number): string => count.toLocaleString('en-US');

const advice = () => `Audit a sample, or group the rows first and pass ${setting('count')}.`;

export function checkBytes(bytes: number, limit: number, what: string): void {
  if (bytes > limit) {
    throw new InputError(`${what} is over the limit of ${formatCount(limit / MEGABYTE)} MB. ${advice()}`);
  }
}

export function checkShape(rowCount: number, columnCount: number): void {
  if (columnCount > MAX_COLUMNS) {
    throw new InputError(`The data has more than ${formatCount(MAX_COLUMNS)} columns, which is the limit.`);
  }
  if (rowCount * columnCount > MAX_CELLS) {
    throw new InputError(
      `The data has more than ${formatCount(MAX_CELLS)} cells, which is the limit. ${advice()}`,
    );
  }
}

/** `line` counts from 0. */
export function checkRowLength(length: number, line: number, hint = ''): void {
  if (length > MAX_ROW_LENGTH) {
    throw new InputError(
      `The row at line ${line + 1} is longer than the limit of ${formatCount(MAX_ROW_LENGTH)} characters.${hint}`,
    );
  }
}
