import type { Audit } from '../../protocol/audit';

/** The keys of an audit that a result is worked out from. It is handed no others. */
export type Inputs = readonly (keyof Audit)[];

/** The model is among them, since it settles how the script is read. */
export const DATA_INPUTS: Inputs = [
  ...(['data', 'read', 'unneeded', 'join', 'training', 'heldOut', 'score', 'prediction', 'label'] as const),
  ...(['model', 'preview', 'preprocessors', 'features', 'anyScale', 'python', 'medium'] as const),
];

const LABEL_INPUTS: Inputs = [...DATA_INPUTS, 'count', 'weight'];

/** A stand-in learns the positive class, and it and a model of images or texts read whatever has no other role. */
export const modelInputs = ({ preview, medium }: Audit): Inputs => [
  ...LABEL_INPUTS,
  ...(['unread', 'sideFiles', 'image', 'classes', 'imageStamp'] as const),
  ...(preview ? (['positive', 'adverse', 'seed'] as const) : []),
  ...(preview || medium ? (['protected', 'groupChances'] as const) : []),
];

/** A column of saved decisions such as Accept and Reject gets its positive class from the direction. */
export const classInputs = (audit: Audit): Inputs => [
  ...modelInputs(audit),
  'positive',
  ...(audit.model === undefined ? (['adverse'] as const) : []),
];

export const decisionInputs = (audit: Audit): Inputs => [
  ...classInputs(audit),
  ...(['threshold', 'top', 'within', 'rules', 'savedCutoff'] as const),
];

/** All that the basis rests on. */
export const basisInputs = (audit: Audit): Inputs => [
  ...decisionInputs(audit),
  ...([
    'script',
    'trainedBy',
    'adverse',
    'protected',
    'groupChances',
    'bands',
    'scaledAges',
    'seed',
  ] as const),
];

/** How gaps are judged. */
export const CRITERIA_INPUTS: Inputs = ['criterion', 'legitimate', 'referenceGroup', 'tolerance'];
