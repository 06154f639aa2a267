const { readFileSync } = require("node:fs");

const load = (name) => ({ ...require(name), ...require(`${name}/chat`), ...require(`${name}/rpc`) });

async function main(server) {
  const { exercise } = await import("./exercise.js");
  const { exerciseLog } = await import("./exercise-log.js");
  const { exerciseWorker } = await import("./exercise-worker.js");
  require("json-sluice/slim").init(readFileSync(require.resolve("json-sluice/core.wasm")));
  return {
    page: await exercise(load("json-sluice"), server),
    slim: await exercise(load("json-sluice/slim"), server),
    log: await exerciseLog(require("json-sluice/log").openLog, server),
    offThread: await exerciseWorker(require("json-sluice/worker"), server),
    isOneCopy: require("json-sluice").StreamError === (await import("json-sluice")).StreamError,
  };
}

main(process.argv[2]).then((outcome) => console.log(JSON.stringify(outcome)));
