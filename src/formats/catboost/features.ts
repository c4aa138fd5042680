import { remember } from '../../core/maps';
import { encodeFeatures, requireNumber } from '../../core/model/features';
import type { Feature } from '../../core/model/model';
import { float32AtMost } from '../../core/model/thresholds';
import type { Table } from '../../core/table/table';
import { corrupt } from '../booster/validate';
import { categoryHasher } from './columns';
import type { Document, Split, Statistic } from './document';
import { readAllCounts, statisticReader } from './statistics';

/** Goes left when false. */
export interface Test {
  readonly feature: number;
  readonly threshold: number;
  readonly missingLeft: boolean;
}

/** A statistic over several columns. */
interface Combination {
  readonly parts: readonly Feature[];
  readonly value: (parts: readonly number[]) => number;
}

/** Collects the numbers that a model's splits compare: columns, one-hot indicators and category statistics. */
export class SplitFeatures {
  private readonly used: (Feature | Combination)[] = [];
  private readonly positions = new Map<unknown, number>();
  private readonly hashers = new Map<number, ReturnType<typeof categoryHasher>>();
  private readonly counts;
  /** By `split_index`, which counts all borders and one-hot values, and the statistics' borders last. */
  private readonly statistics: (Statistic | undefined)[];

  constructor(private readonly document: Document) {
    const { float_features, categorical_features, ctrs } = document.features_info;
    this.counts = readAllCounts(document);
    this.statistics = [
      ...float_features.flatMap(({ borders }) => Array.from(borders ?? [], () => undefined)),
      ...categorical_features.flatMap(({ values }) => Array.from(values, () => undefined)),
      ...ctrs.flatMap((statistic) => Array.from(statistic.borders, () => statistic)),
    ];
  }

  /** Undefined when some feature combines several columns. */
  get singleColumn(): Feature[] | undefined {
    return this.used.every((feature) => 'input' in feature) ? this.used : undefined;
  }

  get count(): number {
    return this.used.length;
  }

  testOf(split: Split): Test {
    const position = (key: unknown, make: () => Feature | Combination) =>
      remember(this.positions, key, () => this.used.push(make()) - 1);
    if (split.split_type === 'FloatFeature') {
      const { input, missingLeft } = this.numericColumn(split.float_feature_index);
      return {
        feature: position(input, () => ({ input })),
        threshold: float32AtMost(Math.fround(split.border)),
        missingLeft,
      };
    }
    if (split.split_type === 'OneHotFeature') {
      const feature = position(`${split.cat_feature_index}=${split.value}`, () =>
        this.indicator(split.cat_feature_index, split.value),
      );
      return { feature, threshold: 0.5, missingLeft: true };
    }
    const statistic = this.statistics[split.split_index];
    if (!statistic) throw corrupt('a split tests an unknown category statistic');
    return {
      feature: position(statistic, () => this.statistic(statistic)),
      threshold: Math.fround(split.border),
      missingLeft: true,
    };
  }

  /** One array of values per feature. */
  encode(rows: Table): Float64Array[] {
    return this.used.map((feature) => {
      if ('input' in feature) return encodeFeatures([feature], rows)[0];
      const parts = encodeFeatures(feature.parts, rows);
      // Combinations repeat, and their 64-bit keys are slow to compute.
      const seen = new Map<string, number>();
      return parts[0].map((_, row) => {
        const values = parts.map((part) => part[row]);
        return remember(seen, values.join(), () => feature.value(values));
      });
    });
  }

  private numericColumn(index: number) {
    const column = this.document.features_info.float_features.at(index);
    if (!column) throw corrupt(`it tests numeric column ${index}, which it lacks`);
    return { input: column.flat_feature_index, missingLeft: column.nan_value_treatment !== 'AsTrue' };
  }

  private hashed(index: number): Required<Feature> {
    const encode = remember(this.hashers, index, () => categoryHasher(this.document, this.counts, index));
    return { input: this.document.features_info.categorical_features[index].flat_feature_index, encode };
  }

  private indicator(index: number, hash: number): Required<Feature> {
    const { input, encode } = this.hashed(index);
    return { input, encode: (cell) => Number(encode(cell) === (hash | 0)) };
  }

  private statistic(statistic: Statistic): Feature | Combination {
    const value = statisticReader(statistic, this.document, this.counts);
    const parts = statistic.elements.map((element): Required<Feature> => {
      if (element.combination_element === 'cat_feature_value') return this.hashed(element.cat_feature_index);
      if (element.combination_element === 'cat_feature_exact_value')
        return this.indicator(element.cat_feature_index, element.value);
      const { input, missingLeft } = this.numericColumn(element.float_feature_index);
      const border = Math.fround(element.border);
      return {
        input,
        encode(cell) {
          const number = Math.fround(requireNumber(cell));
          return Number(Number.isNaN(number) ? !missingLeft : number > border);
        },
      };
    });
    if (parts.length > 1) return { parts, value };
    const [{ input, encode }] = parts;
    return { input, encode: (cell) => value([encode(cell)]) };
  }
}
