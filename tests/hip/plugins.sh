#!/usr/bin/env bash
# Usage: plugins.sh COMMAND PLUG-IN...
# The plug-ins load in one process. With any one missing or damaged, the others answer as before.
set -euo pipefail

command=$1
shift
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp "$(dirname "$command")"/../lib/libheddle.so* "$@" "$folder"

# Each back end's devices, or its reason for having none. Free memory varies, so it is left out.
answers() {
  LD_PRELOAD=$folder/libheddle.so "$command" info | sed -E '/^(sequential|threads|cuda|hip|sycl|sim)[: ]/!d; s/, [^,]* free of .*//'
}

together=$(answers)
echo "$together"
for plugin; do
  file=$folder/${plugin##*/}
  name=${file##*_}
  name=${name%.so}
  own=$(grep "^$name" <<<"$together")
  if grep -E "built without it|doesn't load|another release" <<<"$own"; then exit 1; fi

  for state in "built without it" "doesn't load"; do
    rm -f "$file"
    [[ $state == "doesn't load" ]] && echo "not a library" >"$file"
    without=$(answers)
    grep "^$name .*$state" <<<"$without"
    diff <(grep -v "^$name" <<<"$together") <(grep -v "^$name" <<<"$without")
  done
  cp "$plugin" "$file"
done
