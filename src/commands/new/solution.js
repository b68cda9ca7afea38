const tokens = require("fs").readFileSync(0, "utf8").trim().split(/\s+/);
let best = -1000000000;
for (const value of tokens.slice(1)) {
  best = Math.max(best, Number(value));
}
console.log(best);
