import { randomBytes } from "node:crypto";
import { type Agent, type CallDetails, policyOf, runCallStart } from "#agent";
import {
  type Assignment,
  Call,
  type CallInfo,
  type CallParts,
  type CallRules,
  type ChatModel,
  type Clock,
  DEFAULT_CALL_LIMITS,
  type IncomingCall,
  type Line,
  type LogSink,
  type Thinker,
  type Toolbox,
  withErrand,
  withoutSecrets,
} from "#core";
import { fill, localTime } from "#language";
import { checkCanCall, destinationsOf, settled, vocabularyOf } from "./assignment.ts";
import type { Environment } from "./environment.ts";
import { companyOf, Knowledge, type Reach } from "./knowledge/knowledge.ts";
import { withKnowledge } from "./knowledge/tools.ts";
import { endpointsOf } from "./language-model.ts";
import { perceptionFor } from "./perception.ts";
import type { Speech } from "./speech.ts";
import { type Mind, thinkersOf } from "./thinkers.ts";
import { type Toolkit, toolkitOf } from "./toolkit.ts";
import { voiceOf } from "./voices.ts";

export interface HostParts {
  speech: Speech;
  clock: Clock;
  env: Environment;
  /** Replaces the agent's language model. */
  standIn?: ChatModel;
  onVoiceFallback?(cause: string): void;
  onRecognizerFallback?(cause: string): void;
  /** Stands between the call and the agent's tools. */
  wrapTools?(tools: Toolbox): Toolbox;
  /** Stands between the call and the thinker that uses the language model. */
  wrapModel?(thinker: Thinker): Thinker;
}

interface Loaded extends Pick<CallParts, "perception" | "voice"> {
  knowledge: Knowledge;
  hasModel: boolean;
  mindFor(reach: Reach): Mind;
}

/** One agent with its models loaded and its tool servers connected, ready to take calls. */
export class Host {
  private constructor(
    readonly agent: Agent,
    /** Every tool that any of its calls may have. */
    readonly toolkit: Toolkit,
    private readonly parts: HostParts,
    private readonly loaded: Loaded,
  ) {}

  static async prepare(agent: Agent, parts: HostParts): Promise<Host> {
    const { speech, clock, env } = parts;
    const endpoints = await endpointsOf(agent, parts);
    const hasModel = endpoints.length > 0;
    const toolkit = await toolkitOf(agent, env, hasModel ? () => speech.embedder(clock) : undefined);
    const { thinking, tool, holding } = agent.phrases;
    const fixedPhrases = [
      fill(agent.greeting, agent.vars),
      ...(agent.fillers ? [...thinking, ...tool, ...holding] : []),
    ];
    try {
      const opening = Knowledge.open(agent, parts);
      const [knowledge, perception, voice, mindFor] = await Promise.all([
        opening,
        perceptionFor(agent, parts),
        voiceOf(agent, { ...parts, fixedPhrases, onFallback: (cause) => parts.onVoiceFallback?.(cause) }),
        opening.then((knowledge) => thinkersOf(agent, parts, toolkit, endpoints, knowledge.reach())),
      ]);
      const all = hasModel ? withKnowledge(toolkit, knowledge.reach()) : toolkit;
      return new Host(agent, all, parts, { perception, voice, knowledge, hasModel, mindFor });
    } catch (error) {
      await toolkit.close();
      throw error;
    }
  }

  close(): Promise<void> {
    return this.toolkit.close();
  }

  /** Gathers a call's variables. If the agent's `onCallStart` fails, the call goes on without what it would add. */
  async admit(
    { carrierId, from, to, vars }: IncomingCall,
    onHookError: (error: unknown) => void,
    assignment?: Assignment,
  ): Promise<CallInfo> {
    const { agent } = this;
    if (assignment) {
      checkCanCall(agent);
      // It loads while the far end says hello. If it cannot, the first reply that needs it reports that.
      this.parts.speech.embedder(this.parts.clock).catch(() => {});
    }
    const now = this.parts.clock.date();
    const info: CallInfo = {
      callId: randomBytes(6).toString("hex"),
      carrierId,
      agent: agent.name,
      from,
      to,
      vars: { ...agent.vars, ...vars, from, to, today: localTime(now, agent.timezone).date },
      vocabulary: agent.vocabulary,
      startedAt: now.toISOString(),
      timezone: agent.timezone,
      errand: assignment && withoutSecrets(settled(assignment).errand),
      ringBack: assignment?.ringBack,
    };
    // Only a model reads cards. Changed files are indexed while the call is connected.
    await this.loaded.knowledge.refresh(this.loaded.hasModel ? companyOf(info) : undefined);
    const added = agent.onCallStart && (await runCallStart(agent.onCallStart, this.#details(info)).catch(onHookError));
    return {
      ...info,
      vars: { ...info.vars, ...added?.vars },
      vocabulary: [...info.vocabulary, ...(added?.vocabulary ?? []), ...vocabularyOf(info)],
      brought: { vars: Object.keys({ ...vars, ...added?.vars }), vocabulary: added?.vocabulary ?? [] },
    };
  }

  answer(info: CallInfo, line: Line, sink: LogSink, assignment?: Assignment): Call {
    const { agent } = this;
    const { perception, voice, knowledge, hasModel, mindFor } = this.loaded;
    const { thinkers, toolkit, observe, isModelPlain } = mindFor(knowledge.reach(companyOf(info)));
    const { byName } = toolkit;
    const { clock, wrapTools = (tools) => tools } = this.parts;
    const own: CallRules = {
      greeting: fill(agent.greeting, info.vars),
      notice: agent.recording?.notice,
      firstThinker: hasModel && agent.procedures.length === 0 ? "model" : "procedures",
      policyOf: (request) => policyOf(byName, request),
      hasFallback: agent.fallback !== undefined,
      destinations: destinationsOf(agent, info, line),
      fillers: agent.fillers,
      isModelPlain,
      phrases: agent.phrases,
      replies: agent.replies,
      limits: { ...DEFAULT_CALL_LIMITS, ...agent.limits },
    };
    const rules = info.errand
      ? withErrand(own, info.errand, { hasModel, instructions: fill(agent.instructions, info.vars) })
      : own;
    const tools = wrapTools({
      run: ({ name, args }, context) => {
        const tool = byName.get(name);
        if (!tool) throw new Error(`The gate let the unknown tool ${name} through.`);
        return clock.job(tool.run(args, { ...this.#details(info), ...context }), rules.limits.toolMs);
      },
    });
    return new Call(info, rules, {
      perception,
      voice,
      thinkers,
      line,
      tools,
      sink: {
        append(event) {
          sink.append(event);
          observe?.(event);
        },
        flush: () => sink.flush(),
      },
      clock,
      assignment: assignment && settled(assignment),
    });
  }

  #details({ callId, from, to, vars, timezone }: CallInfo): Omit<CallDetails, "signal"> {
    const now = this.parts.clock.date();
    return { id: callId, from, to, vars: structuredClone(vars), now, today: localTime(now, timezone).date };
  }
}
