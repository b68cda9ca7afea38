var
  low: longint = 1;
  high, guess: longint;
  reply: string;
begin
  readln(high);
  while low <= high do begin
    guess := (low + high) div 2;
    writeln(guess);
    flush(output);
    readln(reply);
    if reply = '<' then high := guess - 1
    else if reply = '>' then low := guess + 1
    else break;
  end;
end.
