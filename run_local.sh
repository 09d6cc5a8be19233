#!/usr/bin/env bash
# Annotate the bundled examples, or your own input, and show the result.
#
#   ./run_local.sh [INPUT ...] [OPTION of `keybeam run` ...]
#
# The records go to $KEYBEAM_OUTPUT, or else to output/ here, in place of the last run's.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
output=${KEYBEAM_OUTPUT:-$root/output}
. "$root/.ci/environment"
use_environment ""

inputs=()
while [ $# -gt 0 ] && [ "${1#-}" = "$1" ]; do
  inputs+=(--input "$1")
  shift
done
case " ${inputs[*]-} $* " in
  *" --input"* | *" -i "*) ;;
  *) inputs=(--input "$root/examples/documents.jsonl") ;;
esac

keybeam run ${inputs[@]+"${inputs[@]}"} --output "$output" --overwrite "$@"
python "$root/examples/show_keywords.py" "$output"
