export const LEARNING = "select 1";

export type LearningTables = Record<never, never>;
