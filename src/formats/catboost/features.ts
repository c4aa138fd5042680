import { InputError } from '../../core/errors';
import { remember } from '../../core/maps';
import { requireNumber } from '../../core/model/features';
import type { Feature } from '../../core/model/model';
import { float32AtMost } from '../../core/model/thresholds';
import { corrupt } from '../booster/validate';
import { classifier } from './alike';
import { categoryHasher } from './columns';
import type { Counts } from './counts';
import type { Document, Element, Split, Statistic } from './document';
import { countsBehind, statisticValues } from './statistics';

const MOST_COUNTS = 100_000_000;

/** Goes left when false. */
export interface Test {
  readonly feature: number;
  readonly threshold: number;
  readonly missingLeft: boolean;
}

/** A number that splits compare: a part as it is, or a statistic that is looked up by its parts. */
interface Compared {
  readonly parts: readonly number[];
  readonly statistic?: {
    readonly type: string;
    /** The parts that are whole categories, and not outcomes of tests. */
    readonly categories: readonly number[];
    readonly counts: Counts;
    readonly values: Float32Array;
  };
}

function lookUp(values: Float32Array, places: Int32Array, classes: Int32Array): Float64Array {
  const results = new Float64Array(classes.length);
  for (let row = 0; row < classes.length; row++) results[row] = values[places[classes[row]] + 1];
  return results;
}

/** Collects the numbers that a model's splits compare: columns, one-hot indicators and category statistics. */
export class SplitFeatures {
  /** What is taken from single columns: numbers, category hashes, and the outcomes of tests. */
  readonly parts: Feature[] = [];
  readonly compared: Compared[] = [];
  private countsLeft = MOST_COUNTS;
  private readonly partPositions = new Map<string, number>();
  private readonly positions = new Map<number | Statistic, number>();
  private readonly hashers = new Map<number, ReturnType<typeof categoryHasher>>();
  /** By `split_index`, which counts all borders and one-hot values, and the statistics' borders last. */
  private readonly statistics: (Statistic | undefined)[];

  constructor(private readonly document: Document) {
    const { float_features, categorical_features, ctrs } = document.features_info;
    this.statistics = [
      ...float_features.flatMap(({ borders }) => Array.from(borders ?? [], () => undefined)),
      ...categorical_features.flatMap(({ values }) => Array.from(values, () => undefined)),
      ...ctrs.flatMap((statistic) => Array.from(statistic.borders, () => statistic)),
    ];
  }

  /** Undefined when some statistic combines several columns. */
  get singleColumn(): Feature[] | undefined {
    if (this.compared.some(({ parts }) => parts.length > 1)) return undefined;
    return this.compared.map(({ parts: [part], statistic }) => {
      const { input, encode = requireNumber } = this.parts[part];
      if (!statistic) return this.parts[part];
      return { input, encode: (cell) => statistic.values[statistic.counts.placeOf(encode(cell)) + 1] };
    });
  }

  testOf(split: Split): Test {
    const position = (key: number | Statistic, make: () => Compared) =>
      remember(this.positions, key, () => this.compared.push(make()) - 1);
    const plain = (part: number) => position(part, () => ({ parts: [part] }));
    if (split.split_type === 'FloatFeature') {
      const { input, missingLeft } = this.numericColumn(split.float_feature_index);
      const feature = plain(this.part(`${input}`, () => ({ input })));
      return { feature, threshold: float32AtMost(Math.fround(split.border)), missingLeft };
    }
    if (split.split_type === 'OneHotFeature') {
      const part = this.partOf({ ...split, combination_element: 'cat_feature_exact_value' });
      return { feature: plain(part), threshold: 0.5, missingLeft: true };
    }
    const statistic = this.statistics[split.split_index];
    if (!statistic) throw corrupt('a split tests an unknown category statistic');
    const feature = position(statistic, () => {
      const counts = countsBehind(statistic, this.document);
      if ((this.countsLeft -= counts.rows.length * (counts.rows.at(0)?.length ?? 0)) < 0)
        throw new InputError(
          `The model's category statistics need over ${MOST_COUNTS / 1e6} million counts.`,
        );
      const { elements, ctr_type: type } = statistic;
      const parts = elements.map((element) => this.partOf(element));
      const categories = parts.filter((_, at) => elements[at].combination_element === 'cat_feature_value');
      return { parts, statistic: { type, categories, counts, values: statisticValues(statistic, counts) } };
    });
    return { feature, threshold: Math.fround(split.border), missingLeft: true };
  }

  /** The values of `compared`, from those of `parts`. */
  readonly combine = (values: readonly Float64Array[]): Float64Array[] => {
    const [found, classesOf] = [new Map<Counts, Int32Array>(), classifier(values)];
    return this.compared.map(({ parts, statistic }) => {
      if (!statistic) return values[parts[0]];
      const { counts } = statistic;
      const { ofRow, examples } = classesOf(parts);
      const places = remember(found, counts, () =>
        counts.placesOf(
          parts.map((part) => values[part]),
          examples,
        ),
      );
      return lookUp(statistic.values, places, ofRow);
    });
  };

  private part(key: string, make: () => Feature): number {
    return remember(this.partPositions, key, () => this.parts.push(make()) - 1);
  }

  private numericColumn(index: number) {
    const column = this.document.features_info.float_features.at(index);
    if (!column) throw corrupt(`it tests numeric column ${index}, which it lacks`);
    return { input: column.flat_feature_index, missingLeft: column.nan_value_treatment !== 'AsTrue' };
  }

  private partOf(element: Element): number {
    if (element.combination_element === 'float_feature') {
      const { input, missingLeft } = this.numericColumn(element.float_feature_index);
      const border = Math.fround(element.border);
      return this.part(`${input}>${border}`, () => ({
        input,
        encode(cell) {
          const number = Math.fround(requireNumber(cell));
          return Number(Number.isNaN(number) ? !missingLeft : number > border);
        },
      }));
    }
    const index = element.cat_feature_index;
    const hash = remember(this.hashers, index, () => categoryHasher(this.document, index));
    const input = this.document.features_info.categorical_features.at(index)!.flat_feature_index;
    if (element.combination_element === 'cat_feature_value')
      return this.part(`${input}`, () => ({ input, encode: hash }));
    const wanted = element.value | 0;
    return this.part(`${input}=${wanted}`, () => ({
      input,
      encode: (cell) => Number(hash(cell) === wanted),
    }));
  }
}
