import { useState } from "react";
import type { AgentView, TaskView } from "#runtime";
import { api, Card, Field, Form, Heading, hrefOf, Loaded, Problem, useApi } from "../ui/index.ts";
import { FactFields, factsIn } from "./facts.tsx";

export function NewTask() {
  const agents = useApi<AgentView[]>("/agents");
  const [chosen, choose] = useState<string>();
  // If a reply is lost and the form is sent again, the phone still rings once.
  const [key] = useState(() => crypto.getRandomValues(new Uint32Array(4)).join("-"));

  async function place(form: FormData): Promise<void> {
    const fields = ["agent", "to", "goal", "onBehalfOf", "from"].map((name) => [name, form.get(name) || undefined]);
    const body = { ...Object.fromEntries(fields), ...factsIn(form) };
    const task = await api<TaskView>("/tasks", { body, headers: { "idempotency-key": key } });
    location.replace(hrefOf(["tasks", task.id]));
  }

  return (
    <div className="stack slim">
      <Heading title="Place a call" about="The agent opens by saying that it is an AI, and for whom it calls." />
      <Loaded from={agents}>
        {(all) => {
          const agent = all.find(({ name }) => name === chosen) ?? all.find(({ cannotCall }) => !cannotCall) ?? all[0];
          return (
            <Card>
              <Form submit="Call" onSubmit={place}>
                <div className="field">
                  <label htmlFor="agent">Agent</label>
                  <select id="agent" name="agent" value={agent?.name} onChange={({ target }) => choose(target.value)}>
                    {all.map(({ name }) => (
                      <option key={name}>{name}</option>
                    ))}
                  </select>
                </div>
                <Problem error={agent?.cannotCall} />
                <Field label="Number to call" name="to" type="tel" placeholder="+1 415 555 0123" required />
                <Field
                  label="What to get done"
                  name="goal"
                  rows={3}
                  placeholder="Ask when they open on Saturday"
                  required
                />
                <div className="row">
                  <Field label="On behalf of" name="onBehalfOf" placeholder="As in the agent's settings" />
                  <Field label="Call from" name="from" type="tel" placeholder="The agent's own number" />
                </div>
                <FactFields names={[]} />
              </Form>
            </Card>
          );
        }}
      </Loaded>
    </div>
  );
}
