# shellcheck shell=bash
# Installs the .NET SDK and puts it on PATH, set up to leave no build server running.

dotnet_version=10.0.401
require_conda "dotnet-$dotnet_version" "the .NET SDK (0.7 GB)" "dotnet-sdk=$dotnet_version"

# shellcheck disable=SC2154  # require_conda sets it
export DOTNET_ROOT=$toolchain/lib/dotnet
export PATH=$DOTNET_ROOT:$PATH
export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_LTTNG=0
export MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false
