const { setTimeout: sleep } = require("node:timers/promises");

// load returns a string, or null if there is no such row.
async function cached(client, key, ttlMs, load) {
  const send = (...args) => client.sendCommand(args.map(String));
  const fill = async (token) => {
    let value;
    try {
      value = await load();
    } catch (error) {
      await send("LEASE.RELEASE", key, token, "RETRY", 1000);
      throw error;
    }
    if (value === null) await send("LEASE.NIL", key, token, "PX", 30000);
    else await send("LEASE.SET", key, token, value, "PX", ttlMs, "GRACE", 30000);
    return value;
  };

  for (;;) {
    // No WAIT: it would hold up every command on the shared connection.
    const [status, value, token, ms] = await send("LEASE.GET", key);
    if (value !== null) {
      if (token) fill(token).catch(console.error);
      return value;
    }
    if (token) return fill(token);
    if (status === "absent") return null;
    if (status === "pass") return load();
    if (status === "fail") throw new Error(`loading ${key} has just failed`);
    await sleep(ms);
  }
}

module.exports = { cached };
