export const causalCommands = [];
