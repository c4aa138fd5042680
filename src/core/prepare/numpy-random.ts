import { mersenne } from 'pure-rand/generator/mersenne';

/** `numpy.random.RandomState`, draw for draw. numpy keeps this stream frozen. */
export class RandomState {
  private constructor(private readonly generator: ReturnType<typeof mersenne>) {}

  static seeded(seed: number): RandomState {
    return new RandomState(mersenne(seed | 0));
  }

  copy(): RandomState {
    return new RandomState(this.generator.clone());
  }

  /** A whole number from 0 to `most`. */
  upTo(most: number): number {
    if (most === 0) return 0;
    const mask = -1 >>> Math.clz32(most);
    for (;;) {
      const drawn = this.generator.next() & mask;
      if (drawn <= most) return drawn;
    }
  }

  /** In place. */
  shuffle(items: Int32Array): Int32Array {
    for (let i = items.length - 1; i > 0; i--) {
      const other = this.upTo(i);
      const held = items[i];
      items[i] = items[other];
      items[other] = held;
    }
    return items;
  }

  uniform(): number {
    return ((this.generator.next() >>> 5) * 2 ** 26 + (this.generator.next() >>> 6)) / 2 ** 53;
  }
}
