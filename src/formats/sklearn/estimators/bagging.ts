import { confirmingOnly, seeing } from '../../../core/model/witness';
import { RandomState } from '../../../core/prepare/numpy-random';
import { corrupt } from '../../pickle/limits';
import { asArray, asObject, type PyObject } from '../../pickle/values';
import { feed } from '../feed';
import { laneAt, rawFrame } from '../frame';
import { savedSince, unsupportedOption } from '../objects';
import { averageOf } from './averaging';
import { isPlainTree, readAveragedTrees } from './forest';
import { above, asChoices, outlineOf, type EstimatorReader } from './reading';

/** The places of the rows that a member drew, where they can be drawn again: with replacement, and with no columns drawn first. */
function drawerOf(bag: PyObject): ((member: number, rowCount: number) => Int32Array) | undefined {
  const isPlain =
    bag.get('bootstrap') === true &&
    bag.get('bootstrap_features') === false &&
    bag.get('_max_features') === bag.get('n_features_in_') &&
    !bag.get('_sample_weight') &&
    !bag.get('warm_start');
  if (!isPlain) return undefined;
  const [seeds, drawCount] = [bag.numbers('_seeds'), bag.number('_max_samples')];
  bag.allowance.spend(drawCount / 100);
  return (member, rowCount) => {
    const random = RandomState.seeded(seeds[member]);
    // The member's own seed used to come from the same stream.
    if (!savedSince(bag, '0.23')) random.upTo(2 ** 31 - 2);
    return new Int32Array(drawCount).map(() => random.upTo(rowCount - 1));
  };
}

export const readBagging: EstimatorReader = (bag, context) => {
  const members = bag.list('estimators_').map(asObject);
  const columns = bag.list('estimators_features_').map((chosen) => asArray(chosen).numbers());
  if (members.length === 0 || columns.length !== members.length) throw corrupt('a bag lacks its members');
  const draw = drawerOf(bag);
  if (members.every(isPlainTree)) {
    const drawn =
      draw &&
      ((member: number, rowCount: number) => {
        const marks = new Uint8Array(rowCount);
        for (const place of draw(member, rowCount)) marks[place] = 1;
        return marks;
      });
    const record = { isSubsampled: true, rowCount: bag.number('_n_samples'), drawn };
    return readAveragedTrees(bag, members, { gapsSince: '1.3', record, columns });
  }

  const outline = outlineOf(bag, `${members.length} models`);
  const names = outline.inputs.map(({ name }) => name);
  const frame = rawFrame(names);
  const prefer = context.prefer === 'decision' ? 'decision' : 'probability';
  const readings = members.map((member) => context.read(member, { prefer }));
  const { response } = readings[0];
  const isVoted = response === 'decision' && prefer !== 'decision';
  const models = readings.map(({ model }, at) => {
    if (model.classes?.length !== outline.classes?.length)
      throw unsupportedOption(bag, 'member that lacks a class');
    const own = isVoted ? asChoices(context.read(members[at], { prefer: 'choice' }).model) : model;
    return feed(
      names,
      Array.from(columns[at], (column) => laneAt(frame, column)),
      own,
    );
  });
  const mean = averageOf(models);
  const witnesses =
    draw &&
    confirmingOnly(
      seeing(models[0].witnesses, (training) => ({
        ...training,
        rows: draw(0, training.rows.length).map((place) => training.rows[place]),
      })),
    );
  const givesMargins = response === 'decision' && !isVoted && outline.task === 'binary';
  return {
    model: {
      ...mean,
      ...outline,
      inputs: mean.inputs,
      witnesses,
      threshold: givesMargins ? above(0) : outline.threshold,
    },
    response: isVoted ? 'probability' : response,
  };
};
