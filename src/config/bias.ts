/** The keys of an audit for bias in the data and between individuals. */
export const biasSettings = {};
