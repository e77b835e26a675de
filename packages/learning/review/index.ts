export { redactedLog, redactorOf } from "./redaction.ts";
