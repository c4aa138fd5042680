import type { HeatMap, ImageMethod } from '../../core/images/methods';
import type { Deletion } from '../../core/explain/parts/deletion';
import type { RegionShares } from '../../core/images/heat';
import type { Size } from '../../core/images/picture';
import type { Preparation } from '../../core/images/prepare';
import type { ClassChance } from '../../core/neural/classes';
import type { OnSpecimen } from '../media/contract';

/** Near the start of each heat map's file, so that only such a file is ever overwritten. */
export const HEAT_MAP_MARK = 'Evenhand heat map';

export interface ImageAnswer extends Size {
  /** The likeliest few. */
  readonly classes: readonly ClassChance[];
  readonly preparation: Preparation;
  /** The convolutions, in order. */
  readonly layers: readonly string[];
  readonly methods: readonly ImageMethod[];
  readonly usualMethod: ImageMethod;
  /** What the model sees, as a PNG in base64. */
  readonly png: string;
}

export interface ImageExplanation extends Omit<HeatMap, 'heat'> {
  readonly method: ImageMethod;
  readonly predicted: ClassChance;
  readonly explained: ClassChance;
  readonly regions: readonly RegionShares[];
  /** Only on request. */
  readonly heat?: Size & { readonly values: readonly number[] };
  /** The heat over what the model sees, as a PNG in base64. */
  readonly png: string;
  readonly notes: readonly string[];
}

export interface HeatRequest {
  /** Where absent, the usual one for this model or, if that fails, occlusion. */
  readonly method?: ImageMethod;
  readonly layer?: string;
  readonly samples?: number;
}

export interface ImageMethods {
  classifyImage: OnSpecimen<ImageAnswer>;
  explainImage: OnSpecimen<ImageExplanation, HeatRequest & { readonly withValues?: boolean }>;
  rateHeatMap: OnSpecimen<Deletion, HeatRequest>;
}
