#!/bin/bash
# Prints the manual page of the given program, made of the --help of each of its commands.
set -euo pipefail
[[ -x ${1:-} ]] || { echo "usage: $0 PROGRAM" >&2; exit 2; }
program=$1

# --help puts a description at column 31, or on the next line if the name reaches that far.
as_roff() {
  awk '
    function roff(text) { gsub(/\\/, "\\e", text); gsub(/-/, "\\-", text); return "\\&" text }
    function trimmed(text) { gsub(/^ +| +$/, "", text); return text }
    function item(name, description) {
      name = roff(trimmed(name))
      sub(/ |$/, "\\fR&", name)
      print ".TP\n\\fB" name "\n" roff(trimmed(description))
    }
    /^\[Option Group/ { is_grouped = 1; next }
    /^$/ { is_grouped = 0 }
    { lines[++count] = is_grouped ? substr($0, 3) : $0 }
    END {
      for (i = 1; i <= count; i++) {
        line = lines[i]
        if (line ~ /^ *$/ || line ~ /^ +-h, *--help|^Also --db/) continue
        if (line ~ /^[A-Za-z]+:$/) heading = line
        else if (line !~ /^ /) print ".PP\n" roff(line)
        else {
          if (heading) print ".PP\n" heading
          heading = ""
          if (line ~ /^  metagraph /) print ".IP\n" roff(trimmed(line))
          else if (lines[i + 1] ~ /^          /) item(line, lines[++i])
          else if (substr(line, 30, 1) != " ") item(line, "")
          else item(substr(line, 1, 30), substr(line, 31))
        }
      }
    }'
}

describe_commands() { # WORD...
  local name
  for name in $("$program" "$@" --help | sed -n '/^Subcommands:/I,/^$/s/^  \([a-z][^ ]*\).*/\1/p'); do
    echo ".SS metagraph ${*:+$* }$name"
    "$program" "$@" "$name" --help | as_roff
    describe_commands "$@" "$name"
  done
}

cat << ROFF
.TH METAGRAPH 1 $(date -u -d "@${SOURCE_DATE_EPOCH:-$EPOCHSECONDS}" +%F) "metagraph $("$program" --version)"
.nh
.ad l
.SH NAME
metagraph \- command line, REST gateway and Kafka bridge of a metadata catalog
.SH DESCRIPTION
ROFF
"$program" --help | as_roff
echo .SH COMMANDS
describe_commands
cat << 'ROFF'
.SH FILES
.TP
.IR /etc/metagraph/gateway.env ", " /etc/metagraph/kafka.env
The settings of the services metagraph\-gateway and metagraph\-kafka.
.TP
.I /usr/share/doc/metagraph/docs
The manual.
.SH SEE ALSO
.BR psql (1)
ROFF
