#!/bin/sh
# The programs that some tests drive. Where one cannot be installed, its tests are skipped with that reason.
set -eu
cd "$(dirname "$0")/../.."

if command -v npm >/dev/null && ! cmp -s tests/tools/package.json .tools/installed.json; then
    mkdir -p .tools
    cp tests/tools/package.json .tools/
    npm install --prefix .tools --ignore-scripts --no-audit --no-fund --no-package-lock --loglevel error
    # The one install script that is needed: it links Claude Code's own binary into place.
    node .tools/node_modules/@anthropic-ai/claude-code/install.cjs
    cp tests/tools/package.json .tools/installed.json
fi

if ! command -v chromium >/dev/null && [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium >/dev/null
fi
