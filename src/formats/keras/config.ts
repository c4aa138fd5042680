// A model's architecture, as Keras 2 and 3 write it.
import * as z from 'zod';
import { validated } from '../booster/validate';
import { NeedsPython } from '../needs-python';

const shape = z.array(z.number().nullable()).nullish().catch(undefined);
const settings = z.record(z.string(), z.unknown());

const layer = z.object({
  class_name: z.string(),
  /** Absent in .h5 files. */
  module: z.string().nullish(),
  // Until Keras 2.2 a Sequential's was just its layers.
  config: z.union([
    z.array(z.unknown()).transform((layers): Record<string, unknown> => ({ layers })),
    settings,
  ]),
  build_config: z.object({ input_shape: shape }).nullish(),
  inbound_nodes: z.array(z.unknown()).default([]),
});

export type Layer = z.infer<typeof layer>;

export const readLayer = (saved: unknown): Layer => validated(layer, saved, 'Keras');

export const nameOf = ({ config }: Layer): string => String(config.name);

export const isModel = ({ class_name: type }: Layer): boolean => /^(Sequential|Functional|Model)$/.test(type);

export const layersOf = ({ config }: Layer): Layer[] =>
  validated(z.array(layer).min(1), config.layers, 'Keras');

/** How many columns a model takes. */
export function inputWidth(model: Layer): number {
  const [{ config: first }] = layersOf(model);
  const shapes = [first.batch_shape, first.batch_input_shape, model.config.build_input_shape];
  const known = shapes.map((each) => shape.parse(each)).find(Boolean) ?? model.build_config?.input_shape;
  if (known?.length === 2 && Number.isInteger(known[1]) && known[1]! > 0) return known[1]!;
  throw new NeedsPython('a Keras model whose input is not one row of numbers');
}

/** The layers whose results a call's arguments, or a model's inputs or outputs, refer to. */
export function layersIn(saved: unknown, depth = 0): string[] {
  if (typeof saved !== 'object' || saved === null || depth > 8) return [];
  if ('training' in saved && saved.training === true)
    throw new NeedsPython('a Keras layer that stays in training mode');
  const isReference = Array.isArray(saved) && typeof saved[0] === 'string' && typeof saved[1] === 'number';
  const inner = Object.values(saved).flatMap((part) => layersIn(part, depth + 1));
  return isReference ? [saved[0] as string, ...inner] : inner;
}

const logitLoss = z.object({ loss: z.object({ config: z.object({ from_logits: z.literal(true) }) }) });

/** `compiled` is what the model was compiled with. */
export const givesLogits = (compiled: unknown): boolean => logitLoss.safeParse(compiled).success;
