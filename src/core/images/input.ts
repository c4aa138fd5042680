import type { Picture } from './picture';
import type { Layout, Preparation } from './prepare';
import type { Head } from '../neural/classes';
import type { Feeds, NeuralGraph, Tensor } from '../model/neural-graph';

/** One image, ready for its network. */
export interface ImageInput {
  readonly graph: NeuralGraph;
  readonly head: Head;
  readonly layout: Layout;
  readonly preparation: Preparation;
  /** What the model sees: resized and cropped. */
  readonly picture: Picture;
  readonly tensor: Tensor;
}

/** `data` holds one or more images of the input's size. */
export const feedsOf = ({ graph, tensor }: ImageInput, data: Float32Array): Feeds => ({
  [graph.inputs[0].name]: { data, dims: [data.length / tensor.data.length, ...tensor.dims.slice(1)] },
});

export const logitsOf = async (input: ImageInput, data: Float32Array): Promise<Float32Array> =>
  (await input.graph.evaluate(feedsOf(input, data), [input.graph.logits]))[0].data;
