// Gemini's streamGenerateContent, on the Gemini API and on Vertex AI.

import { isObject, isString } from "../../options/check.js";
import type { LiveText } from "../live-part.js";
import type { ToolCall } from "../tool-call.js";
import type { Transcript } from "../transcript.js";
import { asObject, asObjects, asText, isEmpty, isSame, typeOf, type WireObject } from "../wire.js";
import { addPartialArg } from "./gemini-args.js";
import { type EventReader, findChoice, type Outcomes, outcomeOf, type Provider } from "./provider.js";

export const GEMINI_OUTCOMES: Outcomes = { STOP: "stop", MAX_TOKENS: "length", CONTINUATION: "length" };
/** The finish reasons of Gemini's filters. Most have a twin for images. */
const FILTERED = /SAFETY|RECITATION|BLOCKLIST|PROHIBITED_CONTENT|SPII|MODEL_ARMOR|ESCALATION|PUP_LIMITED/;
/** The members that make a part, other than text or a call. It is kept whole, as an `other` part. */
const OTHER_PARTS = [
  "audioTranscription",
  "codeExecutionResult",
  "executableCode",
  "fileData",
  "functionResponse",
  "inlineData",
  "thoughtSignature",
  "toolCall",
  "toolResponse",
];

/** `sdkHttpResponse` is added by Google's SDK. */
const PLACED_IN_EVENT = ["candidates", "usageMetadata", "modelVersion", "responseId", "sdkHttpResponse"];
const PLACED_IN_CANDIDATE = [
  "index",
  "content",
  "finishReason",
  "groundingMetadata",
  "citationMetadata",
  "logprobsResult",
];

function open(transcript: Transcript, choiceIndex: number): EventReader {
  /** The call that has said `willContinue`. */
  let continuingCall: ToolCall | undefined;
  /** A call with no arguments. Some gateways send them in a part of their own, so only what follows ends it. */
  let bareCall: ToolCall | undefined;
  /** Supports count sources across the whole response, so one part gathers them all. */
  let grounded: LiveText | undefined;
  let lastGrounding: unknown;
  let responseId: unknown;
  let lastText = transcript.flow("text");

  const isAnother = (id: unknown): boolean => !!id && !!responseId && id !== responseId;

  function read(event: WireObject): void {
    if (!(event.candidates ?? event.promptFeedback ?? event.usageMetadata)) {
      if (!event.modelVersion && !event.responseId) transcript.noteUnread(typeOf(event));
      return;
    }
    const usage = asObject(event.usageMetadata);
    const candidate = findChoice(event.candidates, choiceIndex) ?? {};
    const { blockReason } = asObject(event.promptFeedback);
    const reason = asText(candidate.finishReason ?? blockReason);
    const wasStopped = !!reason && reason !== "STOP";
    // A backend that runs the calls itself may send one response after another.
    if (isAnother(event.responseId) && candidate.content && transcript.calls.areWaiting) transcript.begin();
    responseId = event.responseId ?? responseId;
    transcript.identify(event.responseId, event.modelVersion);
    transcript.usage({
      inputTokens: usage.promptTokenCount,
      outputTokens: usage.candidatesTokenCount,
      cachedTokens: usage.cachedContentTokenCount,
      reasoningTokens: usage.thoughtsTokenCount,
      raw: usage,
    });
    transcript.keep(event, PLACED_IN_EVENT);
    transcript.keep(candidate, PLACED_IN_CANDIDATE);
    transcript.keep({ logprobsResult: candidate.logprobsResult }, [], "extend");
    for (const part of asObjects(asObject(candidate.content).parts)) readPart(part, wasStopped);
    readSources(candidate);
    if (!reason) return;
    bareCall?.finish(wasStopped);
    transcript.finish(reason, blockReason || FILTERED.test(reason) ? "refusal" : outcomeOf(GEMINI_OUTCOMES, reason));
  }

  function readSources({ groundingMetadata, citationMetadata }: WireObject): void {
    if (!isEmpty(asObject(groundingMetadata)) && !isSame(groundingMetadata, lastGrounding)) {
      lastGrounding = groundingMetadata;
      grounded ??= lastText;
      grounded.keep({ groundingMetadata }, [], "extend");
    }
    const { citationSources, citations } = asObject(citationMetadata);
    lastText.collect("citations", asObjects(citationSources ?? citations));
  }

  function readPart(part: WireObject, wasStopped: boolean): void {
    const { text, thoughtSignature, functionCall } = part;
    // With code execution, more follows a finish reason.
    if (text !== "") transcript.resume();
    if (isObject(functionCall)) {
      readCall(functionCall, wasStopped).keep(part, ["functionCall"]);
    } else if (isString(text)) {
      const type = part.thought ? "reasoning" : "text";
      // A signature must go back on the very part that it came on, which may be an empty one.
      const live = thoughtSignature ? transcript.text(type).append(text) : transcript.flow(type, text);
      live.keep(part, ["text", "thought"]);
      if (text && !part.thought) lastText = live;
    } else {
      transcript.endAnswer();
      transcript.other(part);
      if (part.functionResponse) readResponse(asObject(part.functionResponse));
      if (!OTHER_PARTS.some((name) => name in part)) transcript.noteUnread(typeOf(part));
    }
  }

  /** Google's SDK can run calls itself, and then puts their results in its stream. */
  function readResponse({ id, name }: WireObject): void {
    const isAnswered = ({ part }: ToolCall): boolean => part.status !== "done" && part.name === name && part.id === id;
    transcript.calls.ofTurn.find(isAnswered)?.learn({ hasResult: true });
  }

  function readCall({ id, name, args, partialArgs, willContinue }: WireObject, wasStopped: boolean): ToolCall {
    const continued = name ? undefined : (continuingCall ?? bareCall);
    if (name) bareCall?.finish();
    const call = continued ?? transcript.toolCall(id, name);
    if (!isEmpty(args)) call.settle(args);
    for (const piece of asObjects(partialArgs)) {
      const input = addPartialArg(call.part.input, piece, transcript);
      if (input === undefined) call.fail(`The arguments have no place for the path ${asText(piece.jsonPath)}.`);
      else call.show({ input });
    }
    continuingCall = willContinue ? call : undefined;
    bareCall = !willContinue && !continued && isEmpty(call.part.input) ? call : undefined;
    // A call that came in one piece is whole, whatever stopped the model after it.
    if (!willContinue && !bareCall) call.finish(wasStopped && !args);
    return call;
  }

  return { read };
}

export const gemini: Provider = {
  recognises({ candidates, promptFeedback, usageMetadata, modelVersion }) {
    const isCandidate = ({ content, finishReason }: WireObject): unknown => asObject(content).parts ?? finishReason;
    return (
      asObjects(candidates).some(isCandidate) || asObject(promptFeedback).blockReason || (usageMetadata && modelVersion)
    );
  },
  open,
};
