export { connectMcp, type McpConnection, type McpOptions, type McpServerSettings, type McpTool } from "./mcp.ts";
export { type ChatEndpoint, openAiChat, wireMessage } from "./openai-chat.ts";
export { withRetry } from "./openai-retry.ts";
export { type HostedRecognizerOptions, hostedRecognizer } from "./recognition/hosted-recognizer.ts";
export { type HostedVoiceOptions, hostedVoice } from "./speech/hosted-voice.ts";
