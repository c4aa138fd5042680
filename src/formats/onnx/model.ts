import { InputError } from '../../core/errors';
import { blackBoxModel } from '../../core/model/black-box';
import type { Model, ModelInput, NetworkForm } from '../../core/model/model';
import { columnOf } from '../../core/table/build';
import type { Table } from '../../core/table/table';
import { corrupt } from '../booster/validate';
import type { OnnxFile } from './graph';
import { feedOf, readPorts } from './inputs';
import { liftModel } from './lift/model';
import { traceGraph } from './lift/trace';
import { featureOf } from './lift/values';
import { neuralGraph } from './neural/graph';
import { readOutputs, runnableBytes } from './outputs';
import { chooseReading, scoreCount, scoresOf } from './reading';
import type { OpenSession } from './session';
import { readTreeTables } from './tree-table';

/**
 * A run cannot be interrupted, and a row's cost grows with the model's size. Going by size rather than by
 * the clock keeps batches, and so the last digits of the scores, the same from run to run.
 */
const batchRows = (modelBytes: number) => Math.max(32, Math.min(4096, Math.floor(2e8 / modelBytes)));

const DESCRIPTIONS = {
  probabilities: 'ONNX classifier',
  logits: 'ONNX classifier from logits',
  decisions: 'ONNX classifier without probabilities',
  value: 'ONNX regressor',
};

/** A row that any model should accept. */
function trialRow(inputs: readonly ModelInput[]): Table {
  const columns = inputs.map(({ categories, trainedOn }) =>
    columnOf('', [categories?.at(-1) ?? Math.round(trainedOn?.mean ?? 1)]),
  );
  return { rowCount: 1, columns };
}

function oneHot(labels: ArrayLike<unknown>, classes: readonly string[]): Float64Array {
  const scores = new Float64Array(labels.length * classes.length);
  for (let row = 0; row < labels.length; row++) {
    const chosen = classes.indexOf(String(labels[row]));
    if (chosen < 0) throw corrupt(`it predicts "${String(labels[row])}", which is not among its classes`);
    scores[row * classes.length + chosen] = 1;
  }
  return scores;
}

/** The model as onnxruntime runs it or, where its graph allows, lifted into a structure with that as `reference`. */
export async function readOnnx(file: OnnxFile, openSession: OpenSession, decisions = false): Promise<Model> {
  const ports = readPorts(file);
  const outputs = readOutputs(file);
  const trees = readTreeTables(file);
  const runnable = runnableBytes(file, outputs);
  const session = await openSession(runnable);

  try {
    // Only now that onnxruntime has found the graph well-formed.
    const { inputs, head, entry } = traceGraph(file, ports, trees, outputs.scores);
    const fixedBatch = ports.find(({ batch }) => batch)?.batch;
    const batch = fixedBatch ?? batchRows(runnable.length);
    const run = async (rows: Table, output: string) => {
      const feeds = ports.map((port) => feedOf({ ...port, batch: fixedBatch }, inputs, rows));
      return (await session.run(feeds, [output]))[0].data;
    };

    const trial = (await run(trialRow(inputs), outputs.scores)) as ArrayLike<number>;
    const found = chooseReading(file, outputs, trial, trial.length / (fixedBatch ?? 1));
    const reading = decisions ? { ...found, kind: 'decisions' as const } : found;
    const hasVotes =
      outputs.label !== undefined && file.operations.some(({ type }) => type === 'SVMClassifier');
    const outputCount = scoreCount(reading);
    const classes = outputs.classes?.length === Math.max(2, reading.width) ? outputs.classes : undefined;

    const parts = {
      description: DESCRIPTIONS[reading.kind],
      inputs,
      task: reading.task,
      outputCount,
      classes,
      ...(hasVotes && classes && found.kind === 'probabilities' && { decidesApart: true }),
      dispose: () => session.release(),
    };
    const reference = blackBoxModel(parts, batch, async (block) => {
      const output =
        reading.kind === 'decisions'
          ? oneHot(await run(block, outputs.label!), classes!)
          : ((await run(block, outputs.scores)) as ArrayLike<number>);
      if (output.length !== (fixedBatch ?? block.rowCount) * reading.width) {
        throw new InputError('The model does not return one result for each row.');
      }
      return scoresOf(reading, output).subarray(0, block.rowCount * outputCount);
    });
    const lifted = head && liftModel(head, reading, reference);
    if (lifted || !entry || reading.kind === 'decisions') return lifted ?? reference;

    const graph = neuralGraph(file, openSession);
    const hasLogits = reading.kind === 'logits' || graph.squash !== undefined;
    const network: NetworkForm = {
      features: entry.terms.map(featureOf),
      body: { graph, at: entry.name, shape: entry.shape },
      scale: reading.kind === 'value' ? 'value' : hasLogits ? 'log-odds' : 'probability',
    };
    const dispose = () => {
      session.release();
      graph.dispose();
    };
    return { ...reference, network, dispose };
  } catch (error) {
    session.release();
    throw error;
  }
}
