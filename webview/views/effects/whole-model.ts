import { WEIGHTINGS } from '../../../src/core/effects/anova/cases';
import { decompositionDocument } from '../../../src/features/effects/document/decomposition';
import { IMPORTANCE_MEASURES, importanceDocument } from '../../../src/features/effects/document/importance';
import { surrogateDocument } from '../../../src/features/effects/document/surrogate';
import { capitalized } from '../../../src/present/format';
import { chooser } from '../../ui/chooser';
import { showing, type View } from '../view';

const SIZES = [4, 8, 16, 32];

export const importance: View = (view) =>
  chooser(
    'Measure',
    IMPORTANCE_MEASURES.map(([title]) => title),
    0,
    (at) =>
      showing(view, async (task) =>
        importanceDocument(await view.call('importance', IMPORTANCE_MEASURES[at][1], task), view.place),
      ),
  );

export const decomposition: View = (view) =>
  chooser('Weights', WEIGHTINGS.map(capitalized), 0, (at) =>
    showing(view, async (task) =>
      decompositionDocument(await view.call('decompose', { weighting: WEIGHTINGS[at], thinned: true }, task)),
    ),
  );

export const surrogate: View = (view) =>
  chooser(
    'Size',
    SIZES.map((size) => `${size} rules`),
    1,
    (at) =>
      showing(view, async (task) =>
        surrogateDocument(await view.call('surrogate', { leaves: SIZES[at] }, task)),
      ),
  );
