import { readFile } from "node:fs/promises";
import { encodeOnnx, GraphBuilder, longs, type ModelFiles, openSession } from "#inference";
import { WIDTH } from "./vectors.ts";

/** The length at which Sentence Transformers cuts this model's input. */
const MAX_TOKENS = 256;
/** Far more than those tokens can cover. It bounds the tokeniser's work. */
const MAX_CHARACTERS = 4000;

export interface Token {
  /** A word, a mark, or a later piece of a word after "##". */
  text: string;
  /** What it means among its neighbours. */
  state: Float32Array;
}

export interface MiniLm {
  read(text: string): Promise<Token[]>;
  countTokens(text: string): number;
  /** Of one vector with each of many, laid end to end. onnxruntime does this several times as fast as a loop. */
  cosines(vector: Float32Array, rows: Float32Array): Promise<Float32Array>;
}

/** It blocks its process, so only engines open one. */
export async function openMiniLm(files: ModelFiles<"all-minilm-l6-v2">): Promise<MiniLm> {
  const { Tokenizer } = await import("@huggingface/tokenizers");
  const tokenizer = new Tokenizer(JSON.parse(await readFile(files.tokenizer.path, "utf8")), {});
  const session = await openSession<"last_hidden_state">(files.graph.path, 1);

  /** One text a run: the graph quantises a batch as a whole, so a text's vector would depend on its neighbours. */
  async function read(text: string): Promise<Token[]> {
    const { ids, tokens }: { ids: number[]; tokens: string[] } = tokenizer.encode(text.slice(0, MAX_CHARACTERS));
    // The last token is the separator, which has to stay.
    for (const list of [ids, tokens]) list.splice(MAX_TOKENS - 1, list.length - MAX_TOKENS);
    const dims = [1, ids.length];
    const { last_hidden_state: states } = await session.run({
      input_ids: longs(ids, dims),
      attention_mask: { data: new BigInt64Array(ids.length).fill(1n), dims },
      token_type_ids: { data: new BigInt64Array(ids.length), dims },
    });
    return tokens.map((text, index) => ({ text, state: states.data.subarray(index * WIDTH, (index + 1) * WIDTH) }));
  }

  const graph = new GraphBuilder();
  graph.output("cosines", graph.op("MatMul", [graph.input("rows"), graph.input("vector")]));
  const product = await openSession<"cosines">(await encodeOnnx(graph.finish()), 1);
  async function cosines(vector: Float32Array, rows: Float32Array): Promise<Float32Array> {
    const inputs = {
      rows: { data: rows, dims: [rows.length / WIDTH, WIDTH] },
      vector: { data: vector, dims: [WIDTH, 1] },
    };
    return (await product.run(inputs)).cosines.data;
  }

  await read("Warm up.");
  return { read, cosines, countTokens: (text) => tokenizer.encode(text).ids.length };
}
