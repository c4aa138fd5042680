import { Option } from 'commander';
import { number, wholeNumber } from '../../../cli/flags';

export const rowOption = (): Option => new Option('--row <row>', 'counted from 0').argParser(wholeNumber(0));

export const kernelWidthOption = (): Option =>
  new Option('--kernel-width <width>', 'how far LIME looks (0.75 × √columns)').argParser(number);

export const exactOption = () =>
  new Option('--exact', 'never sample for SHAP, which can take minutes on a deep forest');
