#!/usr/bin/env bash
# A new project adds the NuGet package, and builds the clients and the manual's samples.
# The stage `csharp` of scripts/test runs this, once it has built the package's project.
# shellcheck source=tests/package/outside.sh
source "$(dirname "$0")/outside.sh"

dotnet pack "$CHECKOUT/bindings/csharp/Heddle" --no-build --output feed

# With a cache of its own, so that an earlier package of the same version can't stand in for this one.
export NUGET_PACKAGES=$scratch/cache
dotnet new console --no-restore --output app
cp "$CHECKOUT/bindings/csharp/nuget.config" app
without_checkout dotnet add app package Heddle --source "$scratch/feed"

# build_program SOURCE NAME [option of dotnet...]
build_program() {
  cp "$1" app/Program.cs
  without_checkout dotnet build app --no-restore --verbosity quiet -p:RunAnalyzers=false \
    --output "programs/$2" "${@:3}"
}
run_program() { run_on_each_device "programs/$2" dotnet "programs/$2/app.dll"; }

awk -f "$CHECKOUT/bindings/csharp/Tests/samples.awk" "$CHECKOUT/README.md" "$CHECKOUT/docs/csharp.md" >samples.cs
build_program samples.cs samples -warnaserror
for_each_client csharp build_program

rm -r feed cache app
check_libraries programs/samples/runtimes/*/native
run_program samples.cs samples
for_each_client csharp run_program
run_shipped programs/0_2_csharp_kernels/runtimes/*/native "$(command -v dotnet)" programs/0_2_csharp_kernels/app.dll
