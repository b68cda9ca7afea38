var
  n, i, value, best: longint;
begin
  read(n);
  best := -1000000000;
  for i := 1 to n do begin
    read(value);
    if value > best then best := value;
  end;
  writeln(best);
end.
