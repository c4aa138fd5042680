import cdf from '@stdlib/stats-base-dists-normal-cdf';
import quantile from '@stdlib/stats-base-dists-normal-quantile';

/** The chance of a false alarm that every interval and test allows. */
export const ALPHA = 0.05;

/** The z beyond which a two-sided test rejects at level `alpha`. */
export const criticalZ = (alpha: number): number => -quantile(alpha / 2, 0, 1);

export const Z_95 = criticalZ(ALPHA);

export const normalCdf = (z: number): number => cdf(z, 0, 1);

export const twoSidedP = (z: number): number => 2 * normalCdf(-Math.abs(z));
