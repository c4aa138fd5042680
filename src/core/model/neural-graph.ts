export interface Tensor {
  readonly data: Float32Array;
  readonly dims: readonly number[];
}

/** A value for each of the graph's inputs. Numbers are converted to the input's own type. */
export type Feeds = Readonly<Record<string, { data: ArrayLike<number>; dims: readonly number[] }>>;

export interface GraphPort {
  readonly name: string;
  readonly holdsIntegers: boolean;
  /** Null where the graph leaves the size open. The first is the batch. */
  readonly dims: readonly (number | null)[];
}

/**
 * How the backward pass treats a step: by its derivative, by DeepLIFT's rescale rule against a reference, or
 * by LRP's epsilon rule.
 */
export type Rule = 'gradient' | 'rescale' | 'epsilon';

/** One number that a network computes, as a function of `size` others. Points lie one after another. */
export interface Differentiable {
  readonly size: number;
  /** How many points to pass at a time. */
  readonly batch: number;
  outputs(points: Float32Array): Promise<Float32Array>;
  /** `rescale` needs one reference for each point. Rejects, naming it, at an operator that has no rule. */
  backward(
    points: Float32Array,
    rule: Rule,
    references?: Float32Array,
  ): Promise<{ outputs: Float32Array; gradients: Float32Array }>;
}

/** What to differentiate: the sum of `weights` times the graph's logits, for one example. */
export interface Target {
  /** A batch of one. */
  readonly feeds: Feeds;
  readonly weights: ArrayLike<number>;
  /** The value to differentiate by: an input, a convolution or the embedding. */
  readonly at: string;
}

/** A network whose inner values can be read and differentiated. */
export interface NeuralGraph {
  readonly inputs: readonly GraphPort[];
  readonly output: GraphPort;
  /** The value before a final softmax or sigmoid, or else the output itself. */
  readonly logits: string;
  /** The step between the logits and the output, if the graph has one. */
  readonly squash?: 'softmax' | 'sigmoid';
  /** In order. `value` is the layer's result, after the normalisation and activation that follow it. */
  readonly convolutions: readonly { readonly name: string; readonly value: string }[];
  /** What the look-up of token ids returns: [batch, tokens, width]. */
  readonly embedding?: string;
  /** Each layer's attention weights, in order: [batch, heads, queries, keys]. */
  readonly attentions: readonly string[];
  /** Runs only what `values` need. A graph with a fixed batch is run as often as it takes. */
  evaluate(feeds: Feeds, values: readonly string[]): Promise<Tensor[]>;
  /** The value `at` and the gradient there, in one pass. */
  gradient(target: Target): Promise<{ value: Tensor; gradient: Tensor }>;
  /** The target as a function of the value `at`, which for these feeds is `point`. */
  differentiate(target: Target): Promise<{ point: Tensor; of: Differentiable }>;
  dispose(): void;
}
