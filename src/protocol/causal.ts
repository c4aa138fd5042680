export type CausalMethods = object;
