import { defineCommand } from '../../../cli/command';
import { verbatim } from '../../../present/document';
import { Option } from 'commander';
import { resolve } from 'node:path';
import { InputError } from '../../../core/errors';
import { GRADIENT_METHODS, type GradientMethod } from '../../../core/explain/gradient/attribute';
import { gamingSentences, METHOD_NAMES } from '../document/attributions';
import { interactionsDocument } from '../document/interactions';
import { gradientsDocument } from '../document/gradients';
import type { Background, RowRange } from '../contract/attributions';
import { rowRange } from '../../../cli/flags';
import { exactOption, kernelWidthOption } from './options';
import { limeDocument } from '../document/lime';
import { summaryDocument, shapDocument } from '../document/shap';

export const predictCommand = defineCommand({
  name: 'predict',
  description: "print the model's score for each row",
  async run({ call, plan }) {
    const json = await call('predict', { audit: (await plan()).audit });
    return { json, document: () => verbatim(json.scores.map((score) => String(score ?? ''))) };
  },
});

interface Flags {
  rows?: RowRange;
  method: 'shap' | 'lime' | GradientMethod;
  background: Background;
  summary?: boolean;
  interactions?: boolean;
  exact?: boolean;
}

const background = (text: string): Background =>
  text === 'data' || text === 'none' ? text : { file: resolve(text) };

export const explainCommand = defineCommand<Flags>({
  name: 'explain',
  description: "split predictions among the data's columns",
  options: [
    new Option('--rows <rows>', '7, 0-99 or all, counted from 0').argParser(rowRange),
    new Option('--method <method>').choices(['shap', 'lime', ...GRADIENT_METHODS]).default('shap'),
    kernelWidthOption(),
    new Option('--background <background>', 'data, a file, or none for path-dependent')
      .argParser(background)
      .default('data'),
    new Option('--summary', 'the mean absolute value of each feature'),
    new Option('--interactions', 'values for pairs of features').conflicts('summary'),
    exactOption(),
  ],
  async run({ flags, call, plan, warn }) {
    const { rows, method, background, exact } = flags;
    if (!flags.summary && rows === undefined)
      throw new InputError('Say which rows to explain (--rows 7), or ask for --summary.');
    const params = { audit: (await plan()).audit, rows: rows ?? 'all', background };
    const byGradients = method !== 'shap' && method !== 'lime';
    if (method !== 'shap' && flags.interactions)
      throw new InputError(`${METHOD_NAMES[method]} has no values for pairs. Use --method shap.`);
    if (method !== 'shap' && exact)
      throw new InputError(`${METHOD_NAMES[method]} has no exact form. Use --method shap.`);
    if (flags.summary) {
      const json = await (byGradients
        ? call('summarizeGradients', { ...params, method })
        : method === 'lime'
          ? call('summarizeLime', params)
          : call('summarize', { ...params, exact }));
      warn(gamingSentences(json));
      return {
        json,
        document: () => summaryDocument(json),
      };
    }
    if (flags.interactions) {
      const json = await call('interactions', { ...params, exact });
      return { json, document: () => interactionsDocument(json) };
    }
    if (byGradients) {
      const json = await call('gradients', { ...params, method });
      return { json, document: () => gradientsDocument(json) };
    }
    if (method === 'lime') {
      const json = await call('lime', params);
      return { json, document: () => limeDocument(json) };
    }
    const json = await call('explain', { ...params, exact });
    return { json, document: () => shapDocument(json) };
  },
});
