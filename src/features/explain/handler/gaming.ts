import { requireColumn } from '../../../core/table/table';
import type { ShapSummary } from '../contract/attributions';
import type { OpenAudit } from '../../../engine/open/audit';
import type { Data } from '../../../engine/open/data';
import { sourcesOf } from './raw-columns';

/** The model leans on a column that has this share of all influence. */
const LEANING_SHARE = 0.05;

export function gamingWarnings(
  audit: OpenAudit,
  data: Data,
  features: readonly string[],
  meanAbs: Float64Array,
): ShapSummary['gaming'] {
  const total = meanAbs.reduce((sum, value) => sum + value, 0);
  return audit.settings.easyToGame
    ?.map((name) => {
      const column = requireColumn(data.withIndex, name, 'a column that is easy to game').name;
      const own = meanAbs.filter((_, at) => sourcesOf(features[at], audit, data).includes(column));
      return { column, share: own.reduce((sum, value) => sum + value, 0) / total };
    })
    .filter(({ share }) => share >= LEANING_SHARE)
    .sort((a, b) => b.share - a.share);
}
