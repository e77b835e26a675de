import { useState } from "react";
import { Action, api, Dialog, save } from "../ui/index.ts";

export function ScenarioButton({ callId }: { callId: string }) {
  const [text, setText] = useState<string>();
  const name = `call-${callId}.yaml`;
  const make = async () => setText((await api<{ text: string }>(`/calls/${callId}/scenario`)).text);
  return (
    <>
      <Action run={make}>Make a scenario</Action>
      {text && (
        <Dialog
          title="This call as a scenario"
          onClose={() => setText(undefined)}
          actions={
            <button type="button" className="primary" onClick={() => save(new Blob([text]), name)}>
              Save
            </button>
          }
        >
          <p className="muted">
            Put it in the agent's <code>scenarios</code> folder, correct what it expects, and run{" "}
            <code>sealine simulate AGENT call-{callId}</code>. It holds what was said, so check it for personal details
            before you commit it.
          </p>
          <pre>{text}</pre>
        </Dialog>
      )}
    </>
  );
}
