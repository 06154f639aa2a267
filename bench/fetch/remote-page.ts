// Lets the driver call the stage in a browser that has no debugger to call it through. Messages have the debugger's form.

import { type Stage, stage } from "./stage.js";

const socket = new WebSocket(`ws://${location.host}`);

socket.onmessage = async ({ data }) => {
  const { id, method, params }: { id: number; method: keyof Stage; params: unknown[] } = JSON.parse(data);
  try {
    socket.send(JSON.stringify({ id, result: await Reflect.apply(stage[method], stage, params) }));
  } catch (error) {
    socket.send(JSON.stringify({ id, error: { message: String(error) } }));
  }
};

// The driver asks for a new page by closing the socket.
socket.onclose = () => location.reload();
