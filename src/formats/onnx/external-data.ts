import { InputError } from '../../core/errors';
import type { OnnxFile } from './graph';
import type { Tensor } from './onnx_pb';

const EXTERNAL = 1;

/** Reads `length` bytes, or all that remain, of a file that the model names. */
export type ExternalReader = (location: string, offset: number, length?: number) => Promise<Uint8Array>;

const isExternal = (tensor: Tensor) => tensor.dataLocation === EXTERNAL || tensor.externalData.length > 0;

/** Moves weights from side files into the model, so that onnxruntime never opens a path that the model names. */
export async function inlineExternalData(file: OnnxFile, read: ExternalReader): Promise<void> {
  if (file.innerTensors.some(isExternal)) {
    throw new InputError(
      'The model keeps a constant or a subgraph\'s weights in another file. Save it as one: onnx.save(onnx.load(path), "whole.onnx").',
    );
  }
  for (const tensor of file.graph.initializer.filter(isExternal)) {
    const entries = new Map(tensor.externalData.map(({ key, value }) => [key, value]));
    const length = entries.has('length') ? Number(entries.get('length')) : undefined;
    tensor.rawData = await read(entries.get('location') ?? '', Number(entries.get('offset') ?? 0), length);
    tensor.externalData = [];
    tensor.dataLocation = 0;
  }
}
