import { GRADIENT_METHODS } from '../explain/gradient/attribute';

export const TEXT_METHODS = [...GRADIENT_METHODS, 'lime', 'shap', 'occlusion'] as const;

export type TextMethod = (typeof TEXT_METHODS)[number];
