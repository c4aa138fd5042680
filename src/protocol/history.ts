export type HistoryMethods = object;
