// Loads a trace into Perfetto's trace processor, and prints what a query of one text column finds.
//
//   node perfetto-query.js FOLDER_OF_PERFETTO_UI TRACE SQL
//
// The processor is the WebAssembly worker of Perfetto's web UI. It speaks the protobuf messages of
// Perfetto's trace_processor.proto, whose field numbers are below.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const vm = require("node:vm");

const STREAM = { message: 1 };
const RPC = { sequence: 1, method: 2, traceData: 101, query: 103, appendResult: 201, queryResult: 203 };
const METHOD = { append: 1, finalize: 2, query: 3 };
const QUERY = { sql: 1 };
const RESULT = { error: 2, batch: 3 };
const BATCH = { strings: 5 };
const WIRE = { varint: 0, bytes: 2 };

function varint(number) {
  return number < 128 ? [number] : [128 + (number % 128), ...varint(Math.floor(number / 128))];
}

// Encodes an object whose keys are field numbers, and whose values are numbers or buffers.
function encode(fields) {
  const parts = Object.entries(fields).flatMap(([field, value]) =>
    Buffer.isBuffer(value)
      ? [Buffer.from([...varint(field * 8 + WIRE.bytes), ...varint(value.length)]), value]
      : [Buffer.from([...varint(field * 8 + WIRE.varint), ...varint(value)])],
  );
  return Buffer.concat(parts);
}

// The bytes of every occurrence of a field in some messages.
function select(messages, field) {
  const found = [];
  for (const message of messages) {
    let place = 0;
    const readVarint = () => {
      const byte = message[place++];
      return byte < 128 ? byte : byte - 128 + 128 * readVarint();
    };
    while (place < message.length) {
      const [tag, length] = [readVarint(), readVarint()];
      if (tag % 8 !== WIRE.bytes) continue;
      if (tag >> 3 === field) found.push(message.subarray(place, place + length));
      place += length;
    }
  }
  return found;
}

// Starts the worker with as much of a browser as it needs, and gives a function that calls it.
async function startProcessor(folder) {
  const read = (name) => fs.readFileSync(path.join(folder, path.basename(name)));
  class XMLHttpRequest {
    status = 200;
    open(_method, url) {
      this.response = read(url);
    }
    send() {}
  }
  const worker = {
    ...{ console, crypto, performance, setTimeout, clearTimeout, TextDecoder, TextEncoder, Uint8Array, URL },
    XMLHttpRequest,
    WorkerGlobalScope: class {},
    location: { href: "file:///worker" },
  };
  worker.self = worker;
  vm.runInNewContext(read("engine_bundle.js").toString(), worker);
  await new Promise((resolve) => setTimeout(resolve));

  const replies = [];
  const port = { postMessage: (bytes) => replies.push(Buffer.from(bytes)) };
  worker.onmessage({ data: port });
  let sequence = 0;
  return (method, fields) => {
    const request = encode({ [RPC.sequence]: sequence++, [RPC.method]: method, ...fields });
    port.onmessage({ data: encode({ [STREAM.message]: request }) });
    return select([Buffer.concat(replies.splice(0))], STREAM.message);
  };
}

function succeeded(results) {
  const errors = select(results, RESULT.error).join("");
  if (errors) throw new Error(errors);
  return results;
}

async function main([folder, trace, sql]) {
  const call = await startProcessor(folder);
  succeeded(select(call(METHOD.append, { [RPC.traceData]: fs.readFileSync(trace) }), RPC.appendResult));
  call(METHOD.finalize, {});
  const replies = call(METHOD.query, { [RPC.query]: encode({ [QUERY.sql]: Buffer.from(sql) }) });
  const batches = select(succeeded(select(replies, RPC.queryResult)), RESULT.batch);
  process.stdout.write(select(batches, BATCH.strings).join("").replaceAll("\0", "\n"));
}

main(process.argv.slice(2));
