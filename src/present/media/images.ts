import type { ImageMethod } from '../../core/explain/image/methods';
import type { ClassChance } from '../../core/neural/classes';
import type { ImageAnswer, ImageExplanation } from '../../protocol/images';
import { capitalized, figure, percent } from '../format';
import type { TextTable } from '../table';

export const IMAGE_METHOD_NAMES: Record<ImageMethod, string> = {
  'grad-cam': 'Grad-CAM',
  'integrated-gradients': 'Integrated Gradients',
  saliency: 'Saliency',
  'gradient-shap': 'GradientSHAP',
  'deep-shap': 'DeepSHAP',
  lrp: 'LRP',
  lime: 'LIME',
  occlusion: 'Occlusion',
};

const REGIONS = [
  'top left',
  'top',
  'top right',
  'left',
  'centre',
  'right',
  'bottom left',
  'bottom',
  'bottom right',
];
/** Beyond this share of what it should add up to, a map misleads. */
const TOLERABLE_ERROR = 0.05;

/** ImageNet's names list synonyms, of which the first will do. */
export const classLabel = ({ name, index, chance }: ClassChance): string =>
  `${name === String(index) ? `class ${name}` : `“${name.split(', ')[0]}”`} (${percent(chance)})`;

/** "at the top left" */
function hottestPhrase({ regions }: ImageExplanation): string | undefined {
  const shares = regions.map(({ positive }) => positive);
  const most = Math.max(...shares);
  return most > 0 ? `at the ${REGIONS[shares.indexOf(most)]}` : undefined;
}

export function heatSentence(result: ImageExplanation): string {
  const { method, predicted, explained, regions } = result;
  const [name, where] = [IMAGE_METHOD_NAMES[method], hottestPhrase(result)];
  const subject = explained.index === predicted.index ? 'that' : classLabel(explained);
  const share = percent(Math.max(...regions.map(({ positive }) => positive)));
  const finding =
    method === 'saliency' ? `finds ${subject} most sensitive` : `finds the most evidence for ${subject}`;
  return `The model says ${classLabel(predicted)}. ${
    where
      ? `${name} ${finding} ${where}, where a ninth of the picture has ${share} of the heat.`
      : `${name} finds no evidence for ${subject} anywhere.`
  }`;
}

export const legendOf = ({ method }: Pick<ImageExplanation, 'method'>): string =>
  method === 'saliency'
    ? 'Orange: a small change there would move the answer, either way.'
    : `Orange speaks for the class${method === 'grad-cam' ? '' : ', and blue against it'}.`;

/** How far to trust the map, by its method's own measure. */
export function qualitySentences({ layer, superpixels, r2, completeness }: ImageExplanation): string[] {
  if (layer !== undefined) return [`Taken at the convolution ${layer}.`];
  if (superpixels !== undefined)
    return [
      `The picture was cut into ${superpixels} superpixels.${typeof r2 === 'number' ? ` LIME's weights account for ${percent(r2)} of how the probability varies as they are removed.` : ''}`,
    ];
  if (!completeness) return [];
  const { change, error } = completeness;
  const share = Math.abs(error / change);
  return [
    `Completeness error: ${figure(error)}${Number.isFinite(share) ? ` (${percent(share, 1)})` : ''}. ` +
      `The values add up to ${figure(change + error)}, and the logit differs from the baseline's by ${figure(change)}.` +
      (share > TOLERABLE_ERROR ? ' That is far off, so read the map loosely.' : ''),
  ];
}

export function preparationSentence({ width, height, preparation }: ImageAnswer): string {
  const { source, crop, scale, mean, std } = preparation;
  const scaling = Math.abs(scale * 255 - 1) < 1e-6 ? 'divided by 255' : `multiplied by ${figure(scale)}`;
  return (
    `As ${source} says, the model sees ${crop ? 'the centre' : 'the whole image'} at ${width} × ${height} pixels, ` +
    `${scaling}, with mean ${mean.map(figure).join(', ')} and std ${std.map(figure).join(', ')}.`
  );
}

export const regionsTable = ({ regions }: ImageExplanation): TextTable => ({
  head: ['Region', 'Heat for', 'Heat against'],
  rows: regions.map(({ positive, negative }, at) => [
    capitalized(REGIONS[at]),
    percent(positive),
    percent(negative),
  ]),
});

export const classesTable = ({ classes }: ImageAnswer): TextTable => ({
  head: ['Class', 'Probability'],
  rows: classes.map(({ name, chance }) => [name, percent(chance, 1)]),
});

/** For a list of mistakes. */
export const glanceSentence = (result: ImageExplanation): string =>
  `Says ${classLabel(result.predicted)}${hottestPhrase(result) ? `, with most evidence ${hottestPhrase(result)}` : ''}.`;
