import { InputError } from '../core/errors';
import { howToAllowPython } from '../core/settings';

/** Only the user's own Python can run this model. `what` names the part that we cannot read. */
export class NeedsPython extends InputError {
  override name = 'NeedsPython';

  constructor(what: string) {
    super(
      `Evenhand cannot read ${what} by itself. Your own Python can run the model as a black box: ` +
        `${howToAllowPython()}. It executes code in the file, so do it only if you trust the file.`,
    );
  }
}

/** Our own reading where there is one, and otherwise the fallback's. */
export async function nativeOr<T>(read: () => T | Promise<T>, fallback?: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof NeedsPython && fallback) return fallback();
    throw error;
  }
}
