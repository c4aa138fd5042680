/** Gauss–Legendre point `index` of `count` on (0, 1), by Newton's method on the Legendre polynomial. */
export function gaussPoint(index: number, count: number): { t: number; weight: number } {
  let x = Math.cos((Math.PI * (index + 0.75)) / (count + 0.5));
  let slope = 0;
  for (let step = 0; step < 6; step++) {
    let [previous, value] = [1, x];
    for (let degree = 2; degree <= count; degree++) {
      const next = ((2 * degree - 1) * x * value - (degree - 1) * previous) / degree;
      previous = value;
      value = next;
    }
    slope = (count * (x * value - previous)) / (x * x - 1);
    x -= value / slope;
  }
  return { t: (1 - x) / 2, weight: 1 / ((1 - x * x) * slope * slope) };
}
