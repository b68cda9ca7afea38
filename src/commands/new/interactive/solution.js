let low = 1, high, guess;
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  if (guess === undefined) high = Number(line);
  else if (line === "<") high = guess - 1;
  else if (line === ">") low = guess + 1;
  if (line === "=" || low > high) process.exit(0);
  guess = Math.floor((low + high) / 2);
  console.log(guess);
});
