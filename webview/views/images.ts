import * as present from '../../src/features/images/document';
import type { ImageAnswer, ImageExplanation } from '../../src/features/images/contract';
import { dropdown } from '../ui/controls';
import { aside, h, toolbar, type Child } from '../ui/dom';
import { loading, slot } from '../ui/loading';
import type { ViewContext } from './view';
import type { Display } from './media/displays';
import { folded } from '../../src/present/document';
import { render, control } from '../ui/document';

const picture = (png: string, alt: string, caption?: string) =>
  h(
    'figure',
    {},
    h('img', { src: `data:image/png;base64,${png}`, alt }),
    caption && h('figcaption', {}, caption),
  );

const pair = (answer: ImageAnswer, result: ImageExplanation, isCaptioned: boolean) =>
  h(
    'div',
    { class: 'pictures' },
    picture(answer.png, 'The image as the model sees it', isCaptioned ? 'What the model sees.' : undefined),
    picture(
      result.png,
      `Heat map. ${present.heatSentence(result)}`,
      isCaptioned ? present.legendOf(result) : undefined,
    ),
  );

function explorer(answer: ImageAnswer, view: ViewContext, row: number | undefined): Child {
  const { call, place, remember, life } = view;
  const { classes, layers, methods } = answer;
  let choice = {
    method: methods.find((name) => name === place.method),
    class: classes.find(({ index }) => index === place.class)?.index,
    layer: layers.find((name) => name === place.layer),
  };
  const [map, rating] = [slot(life), slot(life)];
  const layerField = dropdown(
    'Layer',
    layers.map((name, at) => `${at + 1} of ${layers.length}: “${name}”`),
    choice.layer === undefined ? layers.length - 1 : layers.indexOf(choice.layer),
    (at) => show({ layer: layers[at] }),
  );

  function show(changes: Partial<typeof choice>): void {
    remember((choice = { ...choice, ...changes }));
    layerField.hidden = (choice.method ?? answer.usualMethod) !== 'grad-cam';
    const params = { ...choice, row, layer: layerField.hidden ? undefined : choice.layer };
    rating.fill(() => Promise.resolve(null));
    map.fill(async (task) => {
      const result = await call('explainImage', params, task);
      rating.fill(async (own) =>
        render(present.ratingDocument(result, await call('rateHeatMap', params, own))),
      );
      return render(present.heatMapDocument(result, control(pair(answer, result, true))));
    });
  }

  show({});
  return [
    toolbar(
      dropdown(
        'Method',
        methods.map((name) => present.IMAGE_METHOD_NAMES[name]),
        methods.indexOf(choice.method ?? answer.usualMethod),
        (at) => show({ method: methods[at] }),
      ),
      dropdown(
        'Class',
        classes.map(present.classLabel),
        Math.max(
          0,
          classes.findIndex(({ index }) => index === choice.class),
        ),
        (at) => show({ class: classes[at].index }),
      ),
      layerField,
    ),
    map.element,
    render(folded(present.classesTable(answer), 'Likeliest classes')),
    rating.element,
    aside(present.preparationSentence(answer)),
  ];
}

export const imageDisplay: Display = {
  inspect: (view, row) =>
    loading(view.life, async (task) => explorer(await view.call('classifyImage', { row }, task), view, row)),
  async glance({ call }, row, task) {
    const result = await call('explainImage', { row }, task);
    return [
      pair(await call('classifyImage', { row }, task), result, false),
      aside(present.glanceSentence(result)),
    ];
  },
};
