import { readFile } from "node:fs/promises";
import type { Type } from "protobufjs";

/**
 * The part of onnx.proto that cutting and building graphs needs; other fields are dropped on reading.
 * Sizes and attributes are declared as int32, which has the same encoding as int64 and decodes to a number.
 */
const SCHEMA = `
  syntax = "proto2";
  message Model { optional int32 irVersion = 1; optional Graph graph = 7; repeated Opset opsets = 8; }
  message Opset { optional string domain = 1; optional int32 version = 2; }
  message Graph {
    repeated Node nodes = 1; optional string name = 2; repeated Weight weights = 5;
    repeated Value inputs = 11; repeated Value outputs = 12;
  }
  message Node {
    repeated string inputs = 1; repeated string outputs = 2; optional string name = 3; optional string op = 4;
    repeated Attribute attributes = 5; optional string domain = 7;
  }
  message Attribute {
    optional string name = 1; optional float float = 2; optional int32 int = 3; optional bytes text = 4;
    optional Weight tensor = 5; optional Graph graph = 6; repeated float floats = 7; repeated int32 ints = 8;
    optional int32 type = 20;
  }
  message Weight {
    repeated int32 dims = 1; optional int32 type = 2; repeated float floats = 4 [packed = true];
    repeated int32 ints = 5 [packed = true]; repeated int64 longs = 7 [packed = true];
    optional string name = 8; optional bytes raw = 9;
  }
  message Value { optional string name = 1; optional ValueType type = 2; }
  message ValueType { optional TensorType tensor = 1; }
  message TensorType { optional int32 element = 1; optional bytes shape = 2; }
`;

export const ELEMENT = { float32: 1, uint8: 2, int8: 3, int32: 6, int64: 7 } as const;

export interface OnnxModel {
  irVersion: number;
  opsets: { domain: string; version: number }[];
  graph: OnnxGraph;
}

export interface OnnxGraph {
  name: string;
  /** In an order in which they can run. */
  nodes: OnnxNode[];
  weights: OnnxWeight[];
  inputs: OnnxValue[];
  outputs: OnnxValue[];
}

export interface OnnxNode {
  name: string;
  op: string;
  domain?: string;
  inputs: string[];
  outputs: string[];
  attributes: OnnxAttribute[];
}

export interface OnnxAttribute {
  name: string;
  type: number;
  float?: number;
  int?: number;
  ints?: number[];
  graph?: OnnxGraph | null;
  tensor?: OnnxWeight | null;
}

/** The values are in `raw`, or for some small tensors in `floats` or `ints`. */
export interface OnnxWeight {
  name: string;
  type: number;
  dims: number[];
  raw: Uint8Array;
  floats?: number[];
  ints?: number[];
}

export interface OnnxValue {
  name: string;
  type?: { tensor: { element: number } };
}

async function modelType(): Promise<Type> {
  const { default: protobuf } = await import("protobufjs");
  return protobuf.parse(SCHEMA).root.lookupType("Model");
}

export async function readOnnx(path: string): Promise<OnnxModel> {
  return (await modelType()).decode(await readFile(path)) as unknown as OnnxModel;
}

export async function encodeOnnx(model: OnnxModel): Promise<Uint8Array> {
  return (await modelType()).encode(model).finish();
}
