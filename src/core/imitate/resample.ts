// imbalanced-learn's samplers, drawing from its random streams. SMOTE stands for its variants.
import type { Job } from '../job';
import { countTo, rowsWhere } from '../stats/indices';
import { rowByRow, sampleAt, Settings, type Learner, type Sample } from './learner';

/** The nearest rows to one, itself left out. */
function neighboursOf(cells: Float64Array, width: number, row: number, count: number): number[] {
  const nearest: { other: number; distance: number }[] = [];
  for (let other = 0, limit = Infinity; other * width < cells.length; other++) {
    let distance = 0;
    for (let at = 0; at < width && distance < limit; at++)
      distance += (cells[row * width + at] - cells[other * width + at]) ** 2;
    if (!(distance < limit)) continue;
    nearest.splice(nearest.findLastIndex((each) => each.distance <= distance) + 1, 0, { other, distance });
    if (nearest.length > count + 1) nearest.pop();
    if (nearest.length > count) limit = nearest[count].distance;
  }
  return nearest.slice(1).map(({ other }) => other);
}

interface Blend {
  readonly from: number;
  readonly to: number;
  readonly share: number;
}

/** Chawla et al. 2002. */
async function blendsOf(sample: Sample, members: Int32Array, count: number, settings: Settings, job: Job) {
  const [cells, random] = [rowByRow(sampleAt(sample, members)), settings.random()];
  const choices = Math.max(1, Math.min(settings.number(5, 'k_neighbors'), members.length - 1));
  const [known, blends] = [new Array<number[] | undefined>(members.length), [] as Blend[]];
  for (const drawn of countTo(count).map(() => random.upTo(members.length * choices - 1))) {
    const at = Math.floor(drawn / choices);
    const other =
      (known[at] ??= neighboursOf(cells, sample.columns.length, at, choices))[drawn % choices] ?? at;
    if (blends.push({ from: members[at], to: members[other], share: random.uniform() }) % 64 === 0)
      await job.checkpoint();
  }
  return blends;
}

/** `isFlag` tells which columns pandas holds as booleans. A frame's new rows are cast to its columns' types. */
export async function resampled(
  sample: Sample,
  { name, settings: given }: Learner,
  isFlag: readonly boolean[],
  job: Job,
): Promise<Sample> {
  const [{ target, classCount }, settings] = [sample, new Settings(given)];
  const classes = Array.from({ length: classCount }, (_, label) =>
    rowsWhere(target.length, (row) => target[row] === label),
  ).filter(({ length }) => length > 0);
  const [sizes, ratio, random] = [
    classes.map(({ length }) => length),
    settings.number(1, 'sampling_strategy'),
    settings.random(),
  ];
  if (/Under|NearMiss|Centroids/.test(name)) {
    const most = Math.floor(Math.min(...sizes) / ratio);
    return sampleAt(
      sample,
      classes.flatMap((members) => [
        ...(members.length > most ? random.shuffle(members).subarray(0, most) : members),
      ]),
    );
  }
  const lacking = (members: Int32Array) =>
    Math.max(0, Math.floor(Math.max(...sizes) * ratio) - members.length);
  if (name === 'RandomOverSampler') {
    const added = classes.flatMap((members) => [
      ...countTo(lacking(members)).map(() => members[random.upTo(members.length - 1)]),
    ]);
    return sampleAt(sample, [...target.keys(), ...added]);
  }
  if (!/SMOTE|ADASYN/.test(name)) return sample;
  const parts: Blend[][] = [];
  for (const members of classes) parts.push(await blendsOf(sample, members, lacking(members), settings, job));
  const blends = parts.flat();
  const grown = sampleAt(sample, [...target.keys(), ...blends.map(({ from }) => from)]);
  const isWhole = sample.columns.map((values) => values.every(Number.isInteger));
  grown.columns.forEach((values, column) => {
    // With no fraction anywhere, the rows are one array of integers, flags and all.
    const ofColumn = !given.isFrame || !isWhole[column] ? Number : isFlag[column] ? Math.ceil : Math.trunc;
    const cast = isWhole.every(Boolean) ? Math.trunc : ofColumn;
    blends.forEach(
      ({ from, to, share }, at) =>
        (values[target.length + at] = cast(values[from] + share * (values[to] - values[from]))),
    );
  });
  return grown;
}
