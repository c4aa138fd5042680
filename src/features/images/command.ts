import { InputError, quoteList } from '../../core/errors';
import { IMAGE_METHODS } from '../../core/images/methods';
import * as present from './document';
import { HEAT_MAP_MARK, type ImageExplanation } from './contract';
import { writeFiles, type OutputFile } from '../../runtime/write-files';

import type { Inspector } from '../media/command/inspect';

export const heatMapFile = (path: string, { png }: ImageExplanation): OutputFile => ({
  path,
  content: Buffer.from(png, 'base64'),
  isEarlier: (text) => text.slice(0, 1024).includes(HEAT_MAP_MARK),
});

export const inspectImage: Inspector = async (source, { flags, call, warn }) => {
  const method = IMAGE_METHODS.find((name) => name === flags.method);
  if (flags.method !== undefined && !method)
    throw new InputError(
      `There is no method "${flags.method}" for images. These are: ${quoteList(IMAGE_METHODS)}.`,
    );
  if (flags.layer !== undefined && method && method !== 'grad-cam')
    throw new InputError('Of the methods for images, only grad-cam takes --layer.');
  const params = { ...source, method, class: flags.class, layer: flags.layer, samples: flags.samples };
  const answer = await call('classifyImage', source);
  const result = await call('explainImage', { ...params, withValues: flags.json });
  warn(result.notes);
  if (flags.out !== undefined) await writeFiles([heatMapFile(flags.out, result)], flags.force);
  const deletion = await call('rateHeatMap', params);
  const document = () => [
    present.heatMapDocument(result),
    present.ratingDocument(result, deletion),
    present.preparationSentence(answer),
  ];
  return { json: { ...answer, ...result, png: undefined, deletion }, document };
};
