export { type Agent, type CallDetails, FileError, type OnCallStart, type Tool, type ToolCall, tool } from "#agent";
export { type CallEvent, type CallUsage, type Outcome, realClock, usageOf } from "#core";
export {
  type CampaignInput,
  type CampaignView,
  type Desk,
  DeskError,
  type List,
  ListError,
  type Notice,
  type Progress,
  type TaskInput,
  type TaskView,
} from "#dialer";
export { type CallSummary, Store } from "#store";
export { type Api, type ApiOptions, serveApi } from "./api/server.ts";
export { readChannel } from "./audio-file.ts";
export { TAKE_MESSAGE } from "./built-in-tools.ts";
export { type Chat, chat } from "./chat.ts";
export { openDesk } from "./desk.ts";
export { doctor } from "./doctor.ts";
export { modelsDirOf } from "./environment.ts";
export type { Finding } from "./finding.ts";
export { type Heard, hear, transcribe } from "./hear.ts";
export * from "./knowledge/index.ts";
export * from "./learning/index.ts";
export { loadAgent } from "./load-agent.ts";
export { openStore } from "./open-store.ts";
export {
  cancelCall,
  type Following,
  followCall,
  placeCall,
  type Question,
  resumeCall,
  startCall,
} from "./outbound/calling.ts";
export {
  type CampaignRequest,
  type CampaignRun,
  everyOne,
  hasLanguageModel,
  overlapOf,
  runCampaign,
} from "./outbound/campaigning.ts";
export { loadFacts } from "./outbound/facts-file.ts";
export { checkList } from "./outbound/lists.ts";
export { mcpServerOf } from "./outbound/mcp-server.ts";
export { Phone, type PhoneOptions } from "./outbound/phone.ts";
export { resultsCsv } from "./outbound/results.ts";
export { type TaskReport, withTranscripts } from "./outbound/transcript.ts";
export * from "./records/index.ts";
export * from "./replay/index.ts";
export * from "./review/index.ts";
export { say } from "./say.ts";
export { loadScenarios } from "./scenario-files.ts";
export { type ServeOptions, type Service, serve } from "./serve.ts";
export { type SimulateOptions, type SimulationResult, simulate } from "./simulate.ts";
export { EmbeddedSpeech, type Speech } from "./speech.ts";
export * from "./tune/index.ts";
export { webhookSender } from "./webhooks.ts";
