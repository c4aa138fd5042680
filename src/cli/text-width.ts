/** Latin letters, punctuation, arrows and mathematical signs take one column each. */
const ONE_COLUMN_EACH = /^[ -~\xa0-¬®-\u02ff\u2010-\u2027\u2030-\u203a←-↓∀-⋿]*$/;

const lengthOf = (text: string) => text.length;

/** How many columns each of `texts` takes in a terminal. The library is slow to load and to run, so it is spared where it can be. */
export async function widthsOf(texts: readonly string[]): Promise<number[]> {
  if (texts.every((text) => ONE_COLUMN_EACH.test(text))) return texts.map(lengthOf);
  const { default: stringWidth } = await import('string-width');
  return texts.map((text) => stringWidth(text));
}
