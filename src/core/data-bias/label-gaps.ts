import type { Job } from '../job';
import { membership, THIN_GROUP, type Contrast } from '../fairness/contrasts';
import { sampleOf, type Cohort, type Sample } from '../fairness/sample';
import { pick, rowsWhere } from '../stats/indices';
import { differenceOf, type Estimate, type Rate } from '../stats/interval';
import { meanEstimate, momentsByGroup, momentsOf, shareEstimate } from '../stats/moments';
import { criticalZ, Z_95 } from '../stats/normal';
import { coarsen } from '../table/coarse';
import { conditionOf, type Stretch } from '../subgroups/conditions';
import { residualsOf, slopesOf, type Residuals, type Slope } from './residuals';

/** The label as a number, higher being better for the person. NaN is missing. */
export interface FavourableLabel {
  readonly values: Float64Array;
  readonly isBinary: boolean;
}

interface GapWhere {
  readonly condition: Stretch;
  readonly gap: number;
}

/** Differences are of the mean label, `higher` less `lower`. */
export interface LabelGap {
  readonly lower: string;
  readonly higher: string;
  readonly raw: Estimate;
  /** Among people whose other columns are alike. */
  readonly adjusted: Rate;
  /** Whether each is both large enough to matter and beyond chance. */
  readonly rawMatters: boolean;
  readonly adjustedMatters: boolean;
  /** Two parts of one column in which the adjusted gap runs opposite ways. */
  readonly opposed?: { readonly along: GapWhere; readonly against: GapWhere };
}

/** In standard deviations of the label: two to two and a half points for most rates. */
const LEAST_GAP = 0.05;
const MOST_ROWS = 20_000;
/** With less of the groups' difference left unexplained than this, too few people have a like in the other group. */
const LEAST_OVERLAP_SHARE = 0.05;
const LEAST_OVERLAP = THIN_GROUP / 2;
const NUMBER_BINS = 4;
const LEVELS = 8;

const isBeyondChance = ({ value, error }: Slope, alpha: number) => Math.abs(value) > criticalZ(alpha) * error;

function opposedParts(
  sample: Sample,
  residuals: Residuals,
  least: number,
  alpha: number,
): LabelGap['opposed'] {
  const found = sample.features.flatMap((feature) => {
    const column = coarsen(feature, NUMBER_BINS, LEVELS, sample.people);
    const named = column.labels ? column.count - 1 : column.count;
    const parts = slopesOf(residuals, column.codes, column.count)
      .map((slope, bin) => ({ ...slope, bin }))
      .filter((part) => part.bin < named && part.overlap >= LEAST_OVERLAP && Math.abs(part.value) >= least)
      .filter((part) => isBeyondChance(part, alpha / (named * sample.features.length)))
      .sort((a, b) => a.value - b.value);
    // The residual group is 1 for the lower group, so the gap is the slope turned round.
    const where = ({ bin, value }: (typeof parts)[0]) => ({
      condition: conditionOf({ column, first: bin, last: bin }, feature),
      gap: -value,
    });
    return parts.length > 1 && parts[0].value < 0 && parts.at(-1)!.value > 0
      ? [{ along: where(parts[0]), against: where(parts.at(-1)!) }]
      : [];
  });
  return found.sort((a, b) => a.against.gap - b.against.gap)[0];
}

async function adjust(
  cohort: Cohort,
  label: FavourableLabel,
  contrast: Contrast,
  least: number,
  alpha: number,
  job: Job,
) {
  const unknown = (reason: string) => ({ adjusted: { value: null, reason }, adjustedMatters: false });
  if (cohort.features.length === 0) return unknown('there is no other column to compare people by');
  const sides = membership(cohort.attributes[0], contrast);
  const wanted = rowsWhere(sides.length, (row) => sides[row] >= 0 && !Number.isNaN(label.values[row]));
  const sample = sampleOf(cohort, wanted, MOST_ROWS);
  const group = pick(sides, sample.rows);
  const residuals = await residualsOf(sample, group, pick(label.values, sample.rows), label.isBinary, job);
  const [slope] = residuals ? slopesOf(residuals, new Uint8Array(group.length), 1) : [];
  const mix = momentsOf(Float64Array.from(group), { people: sample.people });
  if (!residuals || slope.overlap < Math.max(LEAST_OVERLAP, LEAST_OVERLAP_SHARE * mix.people * mix.variance))
    return unknown('too few people have a like in the other group');
  const value = -slope.value;
  return {
    adjusted: { value, low: value - Z_95 * slope.error, high: value + Z_95 * slope.error },
    adjustedMatters: Math.abs(value) >= least && isBeyondChance(slope, alpha),
    opposed: opposedParts(sample, residuals, least, alpha),
  };
}

/** One contrast of the cohort's one attribute, as it stands and among similar people. Each of three tests gets `alpha`. */
export async function labelGap(
  cohort: Cohort,
  label: FavourableLabel,
  contrast: Contrast,
  alpha: number,
  job: Job,
): Promise<LabelGap> {
  const [attribute] = cohort.attributes;
  const groups = momentsByGroup(label.values, attribute, cohort);
  const estimate = label.isBinary ? shareEstimate : meanEstimate;
  const gapAt = (z: number) =>
    differenceOf(estimate(groups[contrast.higher], z), estimate(groups[contrast.lower], z));
  const least = LEAST_GAP * Math.sqrt(momentsOf(label.values, cohort).variance);
  const raw = gapAt(Z_95);
  return {
    lower: attribute.values[contrast.lower][0],
    higher: attribute.values[contrast.higher][0],
    raw,
    rawMatters: raw.value >= least && contrast.z > criticalZ(alpha) && gapAt(criticalZ(alpha)).low > 0,
    ...(await adjust(cohort, label, contrast, least, alpha, job)),
  };
}
