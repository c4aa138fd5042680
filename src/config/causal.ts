/** The keys of an audit for causal estimates. */
export const causalSettings = {};
