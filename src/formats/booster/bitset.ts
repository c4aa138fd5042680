/** The positions of the set bits. */
export function bitsetMembers(words: ArrayLike<number>): number[] {
  const members = [];
  for (let bit = 0; bit < words.length * 32; bit++)
    if ((words[bit >> 5] >>> (bit & 31)) & 1) members.push(bit);
  return members;
}
