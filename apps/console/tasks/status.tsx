import type { TaskView } from "#runtime";
import { Badge, inWords, type Tone } from "../ui/index.ts";

export const STATUS_TONES: Record<TaskView["status"], Tone> = {
  done: "good",
  connected: "good",
  voicemail: "thought",
  needs_info: "warn",
  use_form: "warn",
  call_back: "warn",
  busy: "warn",
  no_answer: "warn",
  paused: "warn",
  opted_out: "sound",
  failed: "bad",
  dropped: "bad",
  unreachable: "bad",
  interrupted: "bad",
  blocked: "bad",
  calling: "caller",
  waiting: "plain",
  canceled: "plain",
};

export function Status({ of }: { of: TaskView["status"] }) {
  return <Badge tone={STATUS_TONES[of]}>{inWords(of)}</Badge>;
}
