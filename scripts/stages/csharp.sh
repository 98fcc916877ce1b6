# shellcheck shell=bash
# The stage `csharp` of scripts/test: tests the C# package over build/default, and then as a user would get it.

# shellcheck source=scripts/lib/dotnet.sh
source scripts/lib/dotnet.sh
export OMP_WAIT_POLICY=passive

configure default
build default heddle heddle_tensor_modules
dotnet build bindings/csharp --configuration Release
# The build has run the analysers, which the whole of `dotnet format` would take as long to run again.
dotnet format whitespace --folder bindings/csharp --verify-no-changes

# on_each_device PROGRAM
on_each_device() {
  local devices=(threads sim)
  [[ -e /dev/nvidiactl || -e /dev/kfd ]] && devices+=(auto)
  for device in "${devices[@]}"; do HEDDLE_DEVICE=$device dotnet "$1"; done
}
for program in Tests VectorAdd OwnKernel; do
  on_each_device "build/csharp/bin/$program/release/$program.dll"
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
dotnet pack bindings/csharp/Heddle --no-build --output "$scratch/feed"

# With a cache of its own, so that an earlier package of the same version can't stand in for this one.
export NUGET_PACKAGES=$scratch/cache
dotnet new console --no-restore --output "$scratch/app"
# shellcheck disable=SC2154  # scripts/lib/common.sh sets it
awk -f bindings/csharp/Tests/samples.awk "$root/README.md" "$root/docs/csharp.md" >"$scratch/app/Program.cs"
cd "$scratch/app" || exit
cp "$root/bindings/csharp/nuget.config" .
dotnet add package Heddle --source "$scratch/feed"
dotnet build --no-restore -warnaserror --output out
on_each_device out/app.dll
