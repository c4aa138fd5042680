import { mersenne } from 'pure-rand/generator/mersenne';

/** Shuffles in place and returns the items. */
export type Shuffle = (items: Int32Array) => Int32Array;

/** `numpy.random.RandomState(seed).shuffle`, draw for draw. numpy keeps this stream frozen. */
export function legacyShuffle(seed: number): Shuffle {
  const generator = mersenne(seed | 0);
  return (items) => {
    for (let i = items.length - 1; i > 0; i--) {
      const mask = -1 >>> Math.clz32(i);
      let other;
      do other = generator.next() & mask;
      while (other > i);
      const held = items[i];
      items[i] = items[other];
      items[other] = held;
    }
    return items;
  };
}
