export type MitigateMethods = object;
