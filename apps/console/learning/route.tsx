import type { Card } from "#runtime";
import { Badge, hrefOf, inWords } from "../ui/index.ts";

type Route = NonNullable<Card["route"]>;
type Step = Route["steps"][number];

const IGNORES = {
  greeting: undefined,
  opening: "Ignores keys during the greeting",
  option: "Ignores early keys",
  end: "Must be heard out",
};

function actionOf({ keys, words, fact, last, option }: Step): { sign: string; action: string } {
  if (fact)
    return {
      sign: "•••",
      action: `Key in the ${last ? `last ${last} digits of the ` : ""}${fact}${keys ? `, then ${keys}` : ""}`,
    };
  if (keys) return { sign: keys, action: inWords(option ?? `press ${keys}`) };
  return words ? { sign: "Say", action: inWords(words) } : { sign: "?", action: "Decided in each call" };
}

function Steps({ steps, name, tone }: { steps: Step[]; name: string; tone: "agent" | "bad" }) {
  return (
    <ol className="route" aria-label={name} data-tone={tone}>
      {steps.map((step) => {
        const { sign, action } = actionOf(step);
        const ignores = step.notBefore && IGNORES[step.notBefore];
        return (
          <li key={step.callId + step.atMs}>
            <kbd>{sign}</kbd>
            <div className="row">
              <b>{action}</b>
              {ignores && <Badge>{ignores}</Badge>}
            </div>
            <p className="quote">
              <q>{step.prompt}</q> <a href={hrefOf(["calls", step.callId], { at: step.atMs })}>Open the call</a>
            </p>
          </li>
        );
      })}
    </ol>
  );
}

/** The way through the menus, and the ways that led to the wrong people. */
export function RouteSteps({ route: { steps, deadEnds, doubted } }: { route: Route }) {
  return (
    <>
      {doubted && (
        <p data-tone="warn" className="problem">
          The menus may have changed. The next call listens for each option before it presses.
        </p>
      )}
      {steps.length > 0 && <Steps steps={steps} name="Route" tone="agent" />}
      {deadEnds.map((way) => (
        <details key={`${way.at(-1)?.callId}`} open={steps.length === 0}>
          <summary>A dead end: {way.at(-1)?.option}</summary>
          <Steps steps={way} name="Dead end" tone="bad" />
        </details>
      ))}
    </>
  );
}
