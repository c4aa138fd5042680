import { groupedBy } from './maps';

/** The user's input cannot be used. The message names the cause and, where there is one, the way out. */
export class InputError extends Error {
  override name = 'InputError';
}

export class Cancelled extends Error {
  override name = 'Cancelled';

  constructor() {
    super('Cancelled.');
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** For `catch`: a refusal as a value, while any other error goes on. */
export function refusal(error: unknown): InputError {
  if (error instanceof InputError) return error;
  throw error;
}

/** Readers see only bytes, so whoever knows the file's name adds it to their refusals. */
export async function blaming<T>(source: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof InputError) error.message = `${source}: ${error.message}`;
    throw error;
  }
}

/** `"a", "b" and 3 more`, for messages. */
export function quoteList(names: readonly (string | number)[], most = 8): string {
  const shown = names
    .slice(0, most)
    .map((name) => `"${name}"`)
    .join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

/** A project's scripts, runs and copies tend to fail alike. Each message starts with the names that it is about. */
export function onePerCause(messages: readonly string[]): string[] {
  const causeOf = (message: string) => message.replace(/^(\S+( on \S+)?: )+/, '');
  return [...groupedBy(messages, causeOf).values()].map(([first, ...alike]) =>
    alike.length > 0 ? `${first} The same goes for ${alike.length} more.` : first,
  );
}
