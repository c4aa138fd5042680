import type { NetworkSettings } from '../../config/networks';
import { InputError } from '../../core/errors';
import type { Medium } from '../../core/model/model';
import { headOf, type Head } from '../../core/neural/classes';
import type { NeuralGraph } from '../../core/model/neural-graph';
import { mediumOfFile } from './medium';
import { classNamesIn, readSideFiles, type SideFiles } from './side-files';

/** An image or text model's graph, with the files that were saved beside it. */
export interface Network {
  readonly medium: Medium;
  readonly graph: NeuralGraph;
  readonly side: SideFiles;
}

export async function loadNetwork(path: string, options: { threads: number }): Promise<Network> {
  const side = await readSideFiles(path);
  const graph = await (await import('../onnx')).loadGraph(path, options);
  const medium = mediumOfFile(path);
  if (medium) return { medium, graph, side };
  graph.dispose();
  throw new InputError('This model takes neither images nor token ids.');
}

/** The classes of a network that gives `width` logits for each example. */
export function headOfNetwork({ graph, side }: Network, width: number, { classes }: NetworkSettings): Head {
  const problem = side.config?.problem_type;
  if (problem === 'regression')
    throw new InputError(
      'This model predicts a quantity. Only classifiers of images and texts are supported.',
    );
  const squash = graph.squash ?? (problem === 'multi_label_classification' ? 'sigmoid' : undefined);
  return headOf(width, squash, classes ?? classNamesIn(side));
}
