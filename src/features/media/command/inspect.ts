import { InvalidArgumentError, Option } from 'commander';
import { resolve } from 'node:path';
import { InputError, quoteList } from '../../../core/errors';
import type { Medium } from '../../../core/model/model';
import type { SpecimenSource } from '../contract';
import { defineCommand, type Invocation, type Output } from '../../../cli/command';
import { count, forceOption, number } from '../../../cli/flags';
import { inspectText } from '../../text/command/inspect';
import { inspectImage } from '../../images/command';

export interface InspectFlags {
  image?: string;
  text?: string;
  row?: number;
  method?: string;
  class?: string;
  layer?: string;
  head?: number;
  samples?: number;
  out?: string;
  force?: boolean;
}

export type Inspector = (source: SpecimenSource, invocation: Invocation<InspectFlags>) => Promise<Output>;

const INSPECTORS: Record<Medium, Inspector> = { image: inspectImage, text: inspectText };

const MOST_SAMPLES = 100_000;

function sampleCount(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 2 && Number(text) <= MOST_SAMPLES) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from 2 to ${MOST_SAMPLES}.`);
}

export async function sourceOf({
  flags,
  call,
  scope,
  plan,
}: Invocation<InspectFlags>): Promise<SpecimenSource> {
  const { image, text, row } = flags;
  if ([image, text, row].filter((given) => given !== undefined).length !== 1)
    throw new InputError('Give one of --image, --text and --row.');
  if (row !== undefined) return { audit: (await plan()).audit, row };
  const medium = image === undefined ? 'text' : 'image';
  const found = await call('findNetworks', { ...scope, medium });
  if (found.length === 1) return { specimen: { ...found[0], input: text ?? resolve(image!) } };
  throw new InputError(
    found.length === 0
      ? `No ONNX model that takes ${medium}s was found. Name one (--model).`
      : `Several models take ${medium}s: ${quoteList(found.map(({ model }) => model))}. Name one (--model).`,
  );
}

export const inspectCommand = defineCommand<InspectFlags>({
  name: 'inspect',
  description: "explain a network's answer for one image or text",
  options: [
    new Option('--image <file>', 'a PNG or JPEG file'),
    new Option('--text <text>', 'a text'),
    new Option('--row <n>', 'the image or text in this row of the data, from 0').argParser(number),
    new Option('--method <name>', 'how to explain it'),
    new Option('--class <name>', 'the class to explain, by name or number; the likeliest by default'),
    new Option('--layer <name>', 'the layer to look at, by name or number'),
    new Option('--head <n>', "one attention head of a text model's layer, from 1").argParser(count),
    new Option('--samples <n>', 'how many gradients to take, or variants to score').argParser(sampleCount),
    new Option('--out <file>', "write an image's heat map as a PNG file"),
    forceOption(),
  ],
  async run(invocation) {
    const source = await sourceOf(invocation);
    const medium = (source.specimen ?? source.audit)?.medium;
    const inspect = medium && INSPECTORS[medium];
    if (!inspect)
      throw new InputError('This needs an image or text model. For a row of columns, use "explain".');
    return inspect(source, invocation);
  },
});
