import type { KeptRows } from '../../../core/model/instances/kept-rows';
import { neighboursModel } from '../../../core/model/instances/neighbours';
import type { SearchTree } from '../../../core/model/instances/search';
import { fittedOn } from '../../../core/model/witness';
import { keptRowsWitness } from '../../../core/proof/statistics';
import { countTo } from '../../../core/stats/indices';
import { corrupt } from '../../pickle/limits';
import { asArray, asDict, asList, asNumber, asText, type PyObject } from '../../pickle/values';
import { matrixOf, withStatistics } from '../matrices';
import { unsupportedOption } from '../objects';
import { outlineOf, severalTargets, type EstimatorReader } from './reading';

const POWERS = new Map([
  ...['euclidean', 'l2'].map((name) => [name, 2] as const),
  ...['manhattan', 'cityblock', 'l1'].map((name) => [name, 1] as const),
  ...['chebyshev', 'infinity'].map((name) => [name, Infinity] as const),
]);

function powerOf(estimator: PyObject): number {
  const [metric, options] = [
    estimator.get('effective_metric_'),
    asDict(estimator.require('effective_metric_params_')),
  ];
  const name = typeof metric === 'string' ? metric : '';
  const power = name === 'minkowski' ? asNumber(options.get('p')) : POWERS.get(name);
  if (!power || !(power > 0) || options.get('w')) throw unsupportedOption(estimator, 'metric');
  return power;
}

/** The state of a KDTree or BallTree starts with its rows, their order, its nodes and their bounds. */
function searchTreeOf(estimator: PyObject, { count, width }: KeptRows): SearchTree | undefined {
  const method = asText(estimator.get('_fit_method'));
  if (method === 'brute') return undefined;
  const [order, records, bounds] = [1, 2, 3].map((at) =>
    asArray(asList(estimator.object('_tree').state)[at]),
  );
  const [starts, ends, radii] = ['idx_start', 'idx_end', 'radius'].map((name) => records.reader(name));
  const [corners, isBall] = [bounds.numbers(), method === 'ball_tree'];
  const corner = (side: number, node: number) =>
    corners.subarray((side * records.length + node) * width).subarray(0, width);
  const isSized = order.length === count && corners.length === (isBall ? 1 : 2) * records.length * width;
  const nodes = Array.from({ length: isSized ? records.length : 0 }, (_, node) => ({
    start: starts(node),
    end: ends(node),
    radius: isBall ? radii(node) : undefined,
    bounds: isBall ? corner(0, node) : [...corner(0, node), ...corner(1, node)],
  }));
  const isSplit = ({ start, end }: SearchTree['nodes'][number], node: number) => {
    const [left, right] = [nodes.at(2 * node + 1), nodes.at(2 * node + 2)];
    return (
      start <= end && (!left || (left.start === start && left.end === right?.start && right.end === end))
    );
  };
  const places = order.numbers();
  if (
    nodes[0]?.start !== 0 ||
    nodes[0].end !== count ||
    !nodes.every(isSplit) ||
    places.toSorted().some((row, at) => row !== at)
  )
    throw corrupt('a search tree does not hold its rows');
  return { order: places, nodes };
}

export const readNeighbours: EstimatorReader = (estimator) => {
  const neighbourCount = estimator.number('n_neighbors');
  const outline = outlineOf(estimator, neighbourCount === 1 ? '1 neighbour' : `${neighbourCount} neighbours`);
  const rows = matrixOf(estimator, '_fit_X');
  const targets = estimator.numbers('_y');
  if (targets.length > rows.count) throw severalTargets(estimator);
  const weights = estimator.get('weights') ?? 'uniform';
  if (weights !== 'uniform' && weights !== 'distance') throw unsupportedOption(estimator, 'weights');
  const isClass = (target: number) => outline.classes?.[target] !== undefined;
  const isSound =
    rows.width === outline.inputs.length &&
    targets.length === rows.count &&
    targets.every(outline.classes ? isClass : Number.isFinite) &&
    Number.isInteger(neighbourCount) &&
    neighbourCount > 0 &&
    neighbourCount <= rows.count;
  if (!isSound) throw corrupt(`the ${estimator.type.name} lacks the rows that it needs`);
  const witnesses = [fittedOn(rows.count, keptRowsWitness(rows.values, countTo(rows.count)))];
  const model = neighboursModel(
    { ...outline, inputs: withStatistics(outline.inputs, rows), witnesses },
    {
      rows,
      targets,
      neighbourCount,
      power: powerOf(estimator),
      weighsByDistance: weights === 'distance',
      tree: searchTreeOf(estimator, rows),
    },
  );
  return { model, response: outline.classes ? 'probability' : 'value' };
};
