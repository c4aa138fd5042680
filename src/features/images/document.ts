import type { ImageMethod } from '../../core/images/methods';
import type { ClassChance } from '../../core/neural/classes';
import { sumOf } from '../../core/stats/sums';
import type { ImageAnswer, ImageExplanation } from './contract';
import { METHOD_NAMES } from '../explain/document/attributions';
import { capitalized, figure, percent } from '../../present/format';
import { completenessSentence } from '../explain/document/gradients';
import { aside, folded, lead, pageNotes, type Document, type TextTable } from '../../present/document';
import type { Deletion } from '../../core/explain/parts/deletion';
import { deletionSection } from '../media/document/deletion';

export const IMAGE_METHOD_NAMES: Record<ImageMethod, string> = {
  ...METHOD_NAMES,
  'grad-cam': 'Grad-CAM',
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
const TWICE_ITS_AREA = 2 / 9;

/** ImageNet's names list synonyms, of which the first will do. */
export const className = ({ name, index }: ClassChance): string =>
  name === String(index) ? `class ${name}` : `“${name.split(', ')[0]}”`;

export const classLabel = (ranked: ClassChance): string => `${className(ranked)} (${percent(ranked.chance)})`;

/** Where the evidence for the class lies: "mostly at the top left (83% of it)". Undefined where there is none. */
function whereabouts({ regions }: ImageExplanation): string | undefined {
  const amounts = regions.map(({ positive }) => positive);
  const most = Math.max(...amounts);
  if (!(most > 0)) return undefined;
  const share = most / sumOf(amounts);
  const manner =
    share > 0.5 ? 'mostly' : share > TWICE_ITS_AREA ? 'strongest' : 'spread widely, and strongest';
  return `${manner} at the ${REGIONS[amounts.indexOf(most)]} (${percent(share)} of it)`;
}

export function heatSentence(result: ImageExplanation): string {
  const { method, predicted, explained } = result;
  const where = whereabouts(result);
  const subject = explained.index === predicted.index ? 'that' : classLabel(explained);
  const found = method === 'saliency' ? `sensitivity of ${subject}` : `evidence for ${subject}`;
  const finding = where ? `the ${found} is ${where}` : `there is no ${found} anywhere`;
  return `The model says ${classLabel(predicted)}. By ${IMAGE_METHOD_NAMES[method]}, ${finding}.`;
}

export const legendOf = ({ method }: Pick<ImageExplanation, 'method'>): string =>
  method === 'saliency'
    ? 'Orange: a small change there would move the answer, either way.'
    : `Orange speaks for the class${method === 'grad-cam' ? '' : ', and blue against it'}.`;

/** How far to trust the map, by its method's own measure. */
function qualitySentences({ layer, superpixels, r2, completeness }: ImageExplanation): string[] {
  if (layer !== undefined) return [`Taken at the convolution “${layer}”.`];
  if (superpixels !== undefined)
    return [
      `The picture was cut into ${superpixels} superpixels.${typeof r2 === 'number' ? ` LIME's weights account for ${percent(r2)} of how the probability varies as they are removed.` : ''}`,
    ];
  return completeness ? [completenessSentence(completeness)] : [];
}

export function preparationSentence({ width, height, preparation }: ImageAnswer): string {
  const { source, crop, scale, mean, std } = preparation;
  const scaling = Math.abs(scale * 255 - 1) < 1e-6 ? 'divided by 255' : `multiplied by ${figure(scale)}`;
  return (
    `As ${source} says, the model sees ${crop ? 'the centre' : 'the whole image'} at ${width} × ${height} pixels, ` +
    `${scaling}, with mean ${mean.map(figure).join(', ')} and std ${std.map(figure).join(', ')}.`
  );
}

const regionsTable = ({ regions }: ImageExplanation): TextTable => ({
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
export function glanceSentence(result: ImageExplanation): string {
  const where = whereabouts(result);
  return `Says ${classLabel(result.predicted)}${where ? `, on evidence ${where}` : ''}.`;
}

export const heatMapDocument = (result: ImageExplanation, pictures?: Document): Document => [
  lead(heatSentence(result)),
  pageNotes(result.notes),
  pictures,
  qualitySentences(result).map(aside),
  result.regions.length > 0 && folded(regionsTable(result), 'Heat by region'),
];

/** It takes longer than the heat map, so a page shows it when it comes. */
export const ratingDocument = (result: ImageExplanation, deletion: Deletion): Document =>
  deletionSection(deletion, 'superpixels', className(result.explained), [IMAGE_METHOD_NAMES[result.method]]);
