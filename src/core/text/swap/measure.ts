import { rateOr } from '../../fairness/comparison';
import { meansBy } from '../../fairness/means';
import type { Rate } from '../../stats/interval';
import { momentsBy, type Amounts } from '../../stats/moments';

/** Parallel arrays, with an entry for each text that was changed. */
export interface Swapped extends Amounts {
  /** The score after, less the score before. */
  readonly moves: Float64Array;
  /** As in `Exchange`. */
  readonly directions: readonly number[];
  /** 1 where the decision changed. */
  readonly flips: Float64Array;
}

export interface SwapEffect {
  /** The mean score with the second side's words, less that with the first's. Texts with as many of each are left out. */
  readonly shift: Rate;
  /** The mean size of a move. */
  readonly size: Rate;
  /** The share of decisions that change. */
  readonly flipped: Rate;
}

const TOO_FEW = 'Fewer than two texts have these words.';

export function swapEffect({ moves, directions, flips, ...amounts }: Swapped): SwapEffect {
  const everyone = new Int32Array(moves.length);
  const mean = (values: Float64Array, reason: string) =>
    rateOr(meansBy(everyone, 1, values, amounts)[0], reason);
  const size = mean(moves.map(Math.abs), TOO_FEW);
  const [flipped] = momentsBy(everyone, 1, flips, amounts);
  return {
    shift: mean(
      moves.map((move, at) => move * (directions[at] || NaN)),
      size.value === null ? TOO_FEW : 'Fewer than two texts have more words of one side than of the other.',
    ),
    size: size.value === null ? size : { ...size, low: Math.max(0, size.low) },
    flipped: rateOr(
      flipped.size > 0 ? { value: flipped.mean, size: flipped.size } : undefined,
      'No text has these words.',
    ),
  };
}
