import { InputError } from '../../errors';
import type { Tensor } from '../../model/neural-graph';
import { sumOf } from '../../stats/sums';

/** Selvaraju et al. 2017. Both tensors are [1, channels, height, width]; the map is [height, width]. */
export function gradCam(value: Tensor, gradient: Tensor): Tensor {
  if (value.dims.length !== 4) throw new InputError('Grad-CAM needs a layer that has a height and a width.');
  const [, channels, height, width] = value.dims;
  const area = height * width;
  const map = new Float32Array(area);
  for (let start = 0; start < channels * area; start += area) {
    const weight = sumOf(gradient.data.subarray(start, start + area)) / area;
    for (let i = 0; i < area; i++) map[i] += weight * value.data[start + i];
  }
  return { data: map.map((heat) => Math.max(heat, 0)), dims: [height, width] };
}
