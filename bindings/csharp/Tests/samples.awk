# Turns the ```csharp blocks of some pages into one program, which runs each. Errors point at the pages' own lines.
# As in any top-level program, a block's types follow its statements.

BEGIN { print "using Heddle;" }

/^```csharp$/ {
  printf "static class Sample%d { public static async Task Run() {\n", ++count
  printf "#line %d \"%s\"\n", FNR + 1, FILENAME
  in_block = 1
  end_of_statements = "} "
  next
}

in_block && /^(```|record |struct |class )/ {
  printf "%s", end_of_statements
  end_of_statements = ""
}

in_block && /^```/ {
  print "}"
  in_block = 0
}

in_block

END {
  print "static class Program { static async Task Main() {"
  for (k = 1; k <= count; k++) printf "await Sample%d.Run();\n", k
  print "} }"
  exit count == 0
}
