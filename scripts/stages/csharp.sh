# shellcheck shell=bash
# The stage `csharp` of scripts/test: tests the C# package over build/default, and then as a user would get it.

# shellcheck source=scripts/lib/dotnet.sh
source scripts/lib/dotnet.sh
export OMP_WAIT_POLICY=passive

configure default
build default heddle heddle_tensor_modules
dotnet build bindings/csharp --configuration Release
# The build has run the analysers, which the whole of `dotnet format` would take as long to run again.
for folder in bindings/csharp tests/clients; do dotnet format whitespace --folder $folder --verify-no-changes; done

# on_each_device PROGRAM
on_each_device() {
  local devices=(threads sim)
  [[ -e /dev/nvidiactl || -e /dev/kfd ]] && devices+=(auto)
  for device in "${devices[@]}"; do HEDDLE_DEVICE=$device dotnet "$1"; done
}
for program in Tests VectorAdd OwnKernel; do
  on_each_device "build/csharp/bin/$program/release/$program.dll"
done

tests/package/nuget.sh
