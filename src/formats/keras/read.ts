import { create } from '@bufbuild/protobuf';
import { InputError } from '../../core/errors';
import type { Model } from '../../core/model/model';
import { confirmingOnly, type Witness } from '../../core/model/witness';
import { statisticWitness } from '../../core/proof/statistics';
import { corrupt } from '../booster/validate';
import { NeedsPython } from '../needs-python';
import { decodeOnnx } from '../onnx/graph';
import { readOnnx } from '../onnx/model';
import { Builder } from '../onnx/neural/builder';
import { encode, floatValue } from '../onnx/neural/program';
import { ValueSchema } from '../onnx/onnx_pb';
import type { OpenSession } from '../onnx/session';
import { FLOAT32_CODE } from '../onnx/tensor';
import { givesLogits, inputWidth, isModel, layersIn, layersOf, nameOf, type Layer } from './config';
import { withSaved, type Placed, type Saved } from './files';
import { applyLayer, ruleFor } from './layers';

const FEATURES = 'features';
const MOST_LAYERS = 1000;

/** Refuses before any weights are read, which for a network of images would take long. */
function checkLayers(model: Layer): void {
  const all = [model];
  for (const layer of all) {
    if (!isModel(layer)) ruleFor(layer);
    else for (const inner of layersOf(layer)) all.push(inner);
    if (all.length > MOST_LAYERS) throw new NeedsPython(`a Keras model of over ${MOST_LAYERS} layers`);
  }
}

function translate({ model: whole, compiled, weightsOf }: Saved) {
  if (!isModel(whole)) throw new NeedsPython(`the Keras model ${whole.class_name}`);
  checkLayers(whole);
  const columns = inputWidth(whole);
  const build = new Builder('keras');
  const widths: number[] = [];
  const witnesses: Witness[] = [];

  function applyPlaced(route: readonly Placed[], inputs: readonly string[]): string {
    const [layer] = route.at(-1)!;
    if (isModel(layer)) return applyModel(layer, route, inputs[0]);
    if (layer.class_name === 'Dense') widths.push(Number(layer.config.units));
    const means = layer.class_name === 'Normalization' && inputs[0] === FEATURES && weightsOf(route).at(0);
    if (means && means.values.length === columns)
      witnesses.push(statisticWitness('mean', means.values, 'Normalization'));
    return applyLayer({ layer, inputs, build, weights: () => weightsOf(route) });
  }

  function applyModel(model: Layer, route: readonly Placed[], input: string): string {
    const layers = layersOf(model);
    const routeTo = (at: number): Placed[] => [
      ...route,
      [layers[at], layers.slice(0, at).filter((other) => other.class_name === layers[at].class_name).length],
    ];
    if (model.class_name === 'Sequential')
      return layers.reduce((value, _, at) => applyPlaced(routeTo(at), [value]), input);
    const [firsts, lasts] = [model.config.input_layers, model.config.output_layers].map((each) =>
      layersIn(each),
    );
    if (firsts.length !== 1 || lasts.length !== 1)
      throw new NeedsPython('a Keras model with several inputs or outputs');
    const values = new Map([[firsts[0], input]]);
    const valueOf = (name: string) => {
      if (!values.has(name)) throw corrupt(`it uses "${name}" before computing it`);
      return values.get(name)!;
    };
    layers.forEach((layer, at) => {
      if (layer.inbound_nodes.length > 1) throw new NeedsPython('a Keras layer that is used more than once');
      const inputs = layersIn(layer.inbound_nodes).map(valueOf);
      if (inputs.length > 0) values.set(nameOf(layer), applyPlaced(routeTo(at), inputs));
    });
    return valueOf(lasts[0]);
  }

  const result = applyModel(whole, [], FEATURES);
  const last = build.operations.find(({ outputs }) => outputs[0] === result)?.type ?? '';
  const areLogits = givesLogits(compiled) && !/^(Sigmoid|Softmax)$/.test(last);
  if (!areLogits && !last.endsWith('Softmax') && widths.at(-1)! > 1)
    throw new InputError(
      'A Keras model must end in one unit or in softmax, or be compiled with from_logits=True.',
    );
  const output = areLogits ? 'logits' : 'scores';
  build.define([output], 'Identity', [result]);
  const shape = { dim: [{}, { size: BigInt(columns) }] };
  const features = create(ValueSchema, {
    name: FEATURES,
    type: { tensorType: { elemType: FLOAT32_CODE, shape } },
  });
  const { operations, constants } = build;
  const program = { operations, constants, inputs: [features], opsets: [{ domain: '', version: 20n }] };
  return {
    file: decodeOnnx(encode(program, [floatValue(output)])),
    description: `Keras ${whole.class_name}, ${widths.length} dense ${widths.length === 1 ? 'layer' : 'layers'}`,
    // It may have been adapted to other rows than the model was trained on.
    witnesses: confirmingOnly(witnesses),
  };
}

/** A network of dense layers in a .keras or .h5 file, run as an ONNX graph, which also gives its gradients. */
export async function readKeras(bytes: Uint8Array, openSession: OpenSession): Promise<Model> {
  const { file, ...facts } = withSaved(bytes, translate);
  return { ...(await readOnnx(file, openSession)), ...facts };
}
