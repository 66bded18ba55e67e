#!/usr/bin/env bash
# manual.sh PROGRAM OUTPUT: writes a gzipped manual page from the program's --help.
set -euo pipefail
program=$1
name=${program##*/}

# Turns help text into roff. $1 is the macro for its headings.
roff() {
  sed 's/\\/\\e/g; s/-/\\-/g' | awk -v heading="$1" '
    function end_examples() { if (examples) print ".fi"; examples = 0 }
    /^ *$/ { next }
    /^Usage: / { print heading " SYNOPSIS\n" substr($0, 8); next }
    /^[A-Z][A-Za-z ]*:$/ {
      end_examples()
      print heading " " toupper(substr($0, 1, length($0) - 1))
      if ($0 == "Examples:") { print ".nf"; examples = 1 }
      next
    }
    examples { print "\\&" substr($0, 3); next }
    /^  [^ ]/ {
      term = substr($0, 3); text = ""
      if (gap = index(term, "  ")) { text = substr(term, gap); term = substr(term, 1, gap - 1) }
      sub(/^ +/, "", text)
      print ".TP\n\\fB" term "\\fR"
      if (text != "") print "\\&" text
      next
    }
    { sub(/^ +/, ""); print "\\&" $0 }
    END { end_examples() }'
}

{
  echo ".TH ${name^^} 1 \"\" \"$("$program" --version)\""
  printf '.SH NAME\n%s \\- ' "$name"
  "$program" --help | roff .SH | sed '1s/^\\&//'
  for command in $("$program" --help | sed -n '/^Examples:/,$d; s/^  \([a-z][a-z-]*\)  .*/\1/p'); do
    echo ".SH \"$name $command\""
    "$program" "$command" --help | roff .SS
  done
  printf '%s\n' '.SH EXIT STATUS' '0 done; 1 refused, or found invalid; 2 bad usage, bad input, or could not read.' \
    '.SH SEE ALSO' 'The pages in share/doc/lifeledger/docs.'
} | gzip -9n >"$2"
