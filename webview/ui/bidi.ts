const LETTER = String.raw`\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}`;
/** Right-to-left words, with a whole number that ends the name. */
const RUN = new RegExp(
  String.raw`((?:… ?)?[${LETTER}](?:[\p{M}\u200c\u200d\d _…،؛؟-]*[${LETTER}])*\p{M}*(?:[ _]?\d+(?![\d%×]|[.,]\d))?)`,
  'u',
);

/**
 * The text in pieces, each right-to-left name passed through `isolate`.
 * Left alone, such a name draws in the figures after it, and "x = −0.5" reads "0.5− = x".
 */
export const withIsolatedNames = <Piece>(
  text: string,
  isolate: (name: string) => Piece,
): (Piece | string)[] => text.split(RUN).map((piece, at) => (at % 2 ? isolate(piece) : piece));
