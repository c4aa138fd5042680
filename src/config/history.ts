/** The keys of an audit for following it over time. */
export const historySettings = {};
