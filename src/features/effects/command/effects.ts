import { Option } from 'commander';
import { effectsDocument, surfaceDocument } from '../document/curves';
import { dependenceDocument } from '../document/dependence';
import { EFFECT_METHODS, type Described, type Effects } from '../contract';
import type { RowRange } from '../../explain/contract/attributions';
import { defineCommand } from '../../../cli/command';
import { list, rowRange } from '../../../cli/flags';
import { refuseUnused, sampleOption, type Sample } from './options';

interface Flags {
  feature: string;
  method: Effects['method'] | 'shap';
  grid?: string[];
  with?: string;
  withGrid?: string[];
  by?: string;
  centred?: boolean;
  margin?: boolean;
  rows?: RowRange;
  sample?: Sample;
}

const SAMPLED_NOTE =
  'Using every row would be slow, so a sample was drawn. For all of them, pass --sample all.';

export const effectsCommand = defineCommand<Flags>({
  name: 'effects',
  description: 'show how the prediction moves with a column',
  options: [
    new Option('--feature <column>', 'the column to vary').makeOptionMandatory(),
    new Option('--method <method>').choices([...EFFECT_METHODS, 'shap']).default('pdp'),
    new Option('--grid <a,b,c>', 'the values to try').argParser(list),
    new Option('--with <column>', 'a second column, for two-way partial dependence'),
    new Option('--with-grid <a,b,c>', "the second column's values").argParser(list),
    new Option('--by <column>', 'a curve for each group in this column'),
    new Option('--centred', 'start every curve from 0'),
    new Option('--margin', 'on the scale that the model adds up, such as log-odds'),
    new Option('--rows <rows>', 'for ice: 7, 0-99 or all; 50 at random by default').argParser(rowRange),
    sampleOption(),
  ],
  async run({ flags, call, plan, warn }) {
    const { feature, method, grid, with: other, withGrid, by, centred, margin, rows, sample } = flags;
    const named = `--method ${method}`;
    if (method !== 'ice') refuseUnused({ rows }, named);
    if (method !== 'pdp') refuseUnused({ with: other }, named);
    if (other === undefined) refuseUnused({ 'with-grid': withGrid }, 'a single column; add --with');
    const { audit } = await plan();
    if (method === 'shap') {
      refuseUnused({ grid, by, centred }, named);
      const json = await call('dependence', { audit, feature, sample });
      return {
        json,
        document: () => dependenceDocument(json),
      };
    }
    const params = { audit, feature, grid, margin, sample };
    function noteSample({ rowsUsed, rowCount }: Described) {
      if (sample === undefined && rowsUsed < rowCount) warn([SAMPLED_NOTE]);
    }
    if (other !== undefined) {
      refuseUnused({ by, centred }, '--with');
      const json = await call('pairEffects', { ...params, other, otherGrid: withGrid });
      noteSample(json);
      return {
        json,
        document: () => surfaceDocument(json),
      };
    }
    const json = await call('effects', { ...params, method, by, centred, rows });
    noteSample(json);
    return {
      json,
      document: () => effectsDocument(json),
    };
  },
});
