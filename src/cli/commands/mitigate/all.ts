export const mitigateCommands = [];
