import { randomNormal, type Random } from './random';

/** Beyond this many people in a row, their binomial split is drawn from its normal approximation. */
const MOST_TOSSED = 200;

/**
 * Sends each person to the first part with chance `share`, and returns each part's people per row.
 * A row that stands for many is split too, so that the parts are independent samples.
 */
export function splitPeople(
  random: Random,
  rowCount: number,
  share: number,
  people?: Float64Array,
): [Float64Array, Float64Array] {
  const [first, second] = [new Float64Array(rowCount), new Float64Array(rowCount)];
  for (let row = 0; row < rowCount; row++) {
    const count = people ? people[row] : 1;
    if (count > MOST_TOSSED) {
      const drawn = count * share + randomNormal(random) * Math.sqrt(count * share * (1 - share));
      first[row] = Math.min(count, Math.max(0, Math.round(drawn)));
    } else for (let person = 0; person < count; person++) first[row] += Number(random() < share);
    second[row] = count - first[row];
  }
  return [first, second];
}
