import { InputError, quoteList } from '../../../core/errors';
import { IMAGE_METHODS } from '../../../core/explain/image/methods';
import { deletionSentence } from '../../../present/deletion';
import * as present from '../../../present/media/images';
import { HEAT_MAP_MARK, type ImageExplanation } from '../../../protocol/images';
import { writeOutput } from '../../output-file';
import { tableLines } from '../../terminal';
import type { Inspector } from './inspect';

export const saveHeatMap = (path: string, { png }: ImageExplanation): Promise<void> =>
  writeOutput(path, Buffer.from(png, 'base64'), HEAT_MAP_MARK);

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
  if (flags.out !== undefined) await saveHeatMap(flags.out, result);
  const deletion = await call('rateHeatMap', params);
  const text = () => [
    [
      present.heatSentence(result),
      ...(result.regions.length > 0 ? tableLines(present.regionsTable(result)) : []),
    ],
    [
      ...present.qualitySentences(result),
      deletionSentence(deletion, 'superpixels', present.className(result.explained)),
      present.preparationSentence(answer),
    ],
  ];
  return { json: { ...answer, ...result, png: undefined, deletion }, text };
};
