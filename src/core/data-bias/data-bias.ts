import type { Job } from '../job';
import { contrastsOf } from '../fairness/contrasts';
import { sampleOf, type Cohort } from '../fairness/sample';
import { countTo } from '../stats/indices';
import type { Rate } from '../stats/interval';
import { meanEstimate, momentsByGroup, shareEstimate } from '../stats/moments';
import { ALPHA, Z_95 } from '../stats/normal';
import type { Grouping } from '../fairness/groups';
import { labelGap, type FavourableLabel, type LabelGap } from './label-gaps';
import { measurementGaps, type MeasurementGap } from './measurement';
import { representationOf, type Representation } from './representation';

export interface GroupInData extends Representation {
  /** The mean favourable label: a rate for two classes. */
  readonly baseRate: Rate;
}

/** A finding, under the kind of bias that it suggests. Data alone proves none of them. */
export type DataFinding =
  | { readonly kind: 'sample'; readonly group: GroupInData }
  | { readonly kind: 'historical' | 'label' | 'aggregation'; readonly gap: LabelGap }
  | { readonly kind: 'measurement'; readonly gap: MeasurementGap };

export interface AttributeInData {
  readonly columns: readonly string[];
  readonly groups: readonly GroupInData[];
  readonly labelGaps: readonly LabelGap[];
  readonly findings: readonly DataFinding[];
}

export interface DataBiasInput extends Cohort {
  readonly label?: FavourableLabel;
  /** Columns to check for gaps in measurement, beside the features. */
  readonly alsoMeasured: Cohort['features'];
  /** By attribute and group. */
  readonly populationShares: ReadonlyMap<string, Readonly<Record<string, number>>>;
}

/** Each kind of bias gets an equal part of the chance of a false alarm. */
const KINDS = 5;
const MOST_MEASURED_ROWS = 50_000;

function groupsInData(attribute: Grouping, input: DataBiasInput, alpha: number): GroupInData[] {
  const { label, populationShares } = input;
  const labels = label && momentsByGroup(label.values, attribute, input);
  const estimate = label?.isBinary ? shareEstimate : meanEstimate;
  const expected = populationShares.get(attribute.columns[0]) ?? {};
  return representationOf(attribute, input, expected, alpha).map((group, at) => ({
    ...group,
    baseRate: labels?.[at]?.weight
      ? estimate(labels[at], Z_95)
      : { value: null, reason: labels ? 'nobody in the group has a label' : 'there is no label to compare' },
  }));
}

/** Simpson's paradox: one group is ahead overall, and the other among similar people. */
const isReversed = ({ rawMatters, adjustedMatters, adjusted }: LabelGap): boolean =>
  rawMatters && adjustedMatters && adjusted.value! < 0;

function labelFindings(gaps: readonly LabelGap[]): DataFinding[] {
  const of = (kind: 'historical' | 'label' | 'aggregation', applies: (gap: LabelGap) => unknown) =>
    gaps.filter(applies).map((gap) => ({ kind, gap }));
  return [
    ...of('historical', (gap) => gap.rawMatters),
    ...of('label', (gap) => gap.adjustedMatters),
    ...of('aggregation', (gap) => isReversed(gap) || gap.opposed),
  ];
}

/** What the data shows of each attribute, with no model. */
export async function findDataBias(input: DataBiasInput, job: Job): Promise<AttributeInData[]> {
  const { attributes, label } = input;
  const alpha = ALPHA / KINDS / attributes.length;
  const described = attributes.map((attribute) => groupsInData(attribute, input, alpha));
  const results = [];
  for (const [at, attribute] of attributes.entries()) {
    const others = (columns: Cohort['features']) =>
      columns.filter(({ name }) => name !== attribute.columns[0]);
    const cohort = { ...input, attributes: [attribute], features: others(input.features) };
    const contrasts = label ? contrastsOf(attribute, label.values, input) : [];
    const labelGaps = [];
    for (const contrast of contrasts) {
      labelGaps.push(await labelGap(cohort, label!, contrast, alpha / contrasts.length, job));
      job.progress((at + labelGaps.length / contrasts.length) / attributes.length);
    }
    const features = others([...input.features, ...input.alsoMeasured]);
    const sample = sampleOf({ ...cohort, features }, countTo(attribute.codes.length), MOST_MEASURED_ROWS);
    const groups = described[at];
    const findings: DataFinding[] = [
      ...groups.filter(({ finding }) => finding).map((group) => ({ kind: 'sample' as const, group })),
      ...labelFindings(labelGaps),
    ];
    for (const feature of sample.features) {
      await job.checkpoint();
      for (const gap of measurementGaps(feature, sample.attributes[0], sample, alpha / features.length))
        findings.push({ kind: 'measurement', gap });
    }
    results.push({ columns: attribute.columns, groups, labelGaps, findings });
  }
  return results;
}
