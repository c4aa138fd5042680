import { LONGEST_SEARCHED } from '../../core/prepare/cell-functions';
import { searched } from '../frames/data';
import { Text } from '../run/values';

/**
 * A script's pattern, for short texts only. One with a repeated group or many repeats is refused,
 * since matching it could hang the editor.
 */
export function safePattern(pattern: string | undefined, flags = ''): RegExp | undefined {
  if (pattern === undefined || /\)[*+{]|\\[AZ\d]/.test(pattern) || pattern.split(/[*+?{]/).length > 4)
    return undefined;
  try {
    // Python's \w takes any letter.
    return new RegExp(pattern.replace(/\\W/g, '[^\\w\u00aa-\uffff]'), flags);
  } catch {
    return undefined;
  }
}

export const matches = (pattern: RegExp | undefined, text: string): boolean | undefined =>
  text.length > LONGEST_SEARCHED ? undefined : searched(text, pattern?.test(text));

export function substitute(
  pattern: string | undefined,
  replacement: string | undefined,
  text: string | undefined,
) {
  const expression = safePattern(pattern, 'g');
  if (
    !expression ||
    replacement === undefined ||
    replacement.includes('\\') ||
    text === undefined ||
    text.length > LONGEST_SEARCHED
  )
    return undefined;
  return new Text(text.replace(expression, () => replacement));
}
