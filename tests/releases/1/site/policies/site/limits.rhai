export const EXECUTOR_MIB = 16384;
