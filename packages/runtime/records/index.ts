export type { AgentView, CallView, ErasureView, FiguresView, PeaksView, PeriodView } from "./views.ts";
