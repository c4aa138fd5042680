/** The keys of an audit that shape explanations. */
export const explanationSettings = {};
