import type { TaskView } from "#runtime";
import { Action, api, Card, Field, Form, hrefOf, inWords, useApi } from "../ui/index.ts";

/** Someone is waiting on the line for an answer. */
export const QUESTIONS_MS = 1000;

/** What the agent is asking its owner on a task's live call. */
export function Questions({ task, onAnswer }: { task: TaskView; onAnswer(): void }) {
  return task.questions.map(({ id, fact, asked }) => {
    const answer = (body: object) => api(`/tasks/${task.id}/answers/${id}`, { body }).then(onAnswer);
    return (
      <div key={id} className="question" role="alert">
        <Card
          title={`${task.agent} needs an answer`}
          aside={<a href={hrefOf(["tasks", task.id])}>Calling {task.to}</a>}
        >
          <p>
            They ask: <q>{asked}</q>
          </p>
          <Form
            submit="Answer"
            onSubmit={(form) => answer({ value: form.get("value"), secret: form.has("secret") })}
            beside={
              <>
                <Action run={() => answer({})}>I can't say</Action>
                <label className="row">
                  <input type="checkbox" name="secret" /> Keep it from the log and the model
                </label>
              </>
            }
          >
            <Field label={inWords(fact)} name="value" autoComplete="off" required />
          </Form>
        </Card>
      </div>
    );
  });
}

export function TaskQuestions({ id }: { id: string }) {
  const { data, reload } = useApi<TaskView>(`/tasks/${id}`, { everyMs: QUESTIONS_MS });
  return data && <Questions task={data} onAnswer={reload} />;
}
