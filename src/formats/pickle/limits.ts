import { InputError } from '../../core/errors';

/** For a model file, both as stored and once decompressed. */
export const MAX_MODEL_BYTES = 2_000_000_000;
/** A little under the longest string that V8 can hold. */
export const MAX_TEXT_BYTES = 500_000_000;
/** How deep objects may nest, and how many steps may follow one another. */
const MAX_NESTING = 200;

export const corrupt = (cause: string): InputError => new InputError(`The file is corrupt: ${cause}.`);

export const tooLarge = (what: string, limit = MAX_MODEL_BYTES): InputError =>
  new InputError(`${what} is over the limit of ${limit / 1e6} MB.`);

export function checkNesting(depth: number): void {
  if (depth > MAX_NESTING) {
    throw new InputError(`The saved objects contain themselves, or nest more than ${MAX_NESTING} deep.`);
  }
}

/**
 * A pickle can refer to one value any number of times, so a tiny file can describe an enormous model.
 * Every use of a value is paid for here, which keeps the work in proportion to the file.
 */
export class Allowance {
  private left: number;

  constructor(fileBytes: number) {
    this.left = 20_000_000 + 4 * fileBytes;
  }

  spend(values: number): void {
    this.left -= values;
    if (!(this.left >= 0)) throw new InputError('The file describes a model far larger than itself.');
  }
}
