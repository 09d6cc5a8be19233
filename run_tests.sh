#!/usr/bin/env bash
# Run the tests in an environment of their own. Arguments go to pytest.
#
# A test is skipped if it needs Stanza, a server (.ci/install-servers) or ../shared, and that is
# not there. With CI=true, only ../shared may be missing.
set -euo pipefail
cd "$(dirname "$0")"
. .ci/environment
use_environment dev,gcp,opensearch,dask
exec pytest "$@"
