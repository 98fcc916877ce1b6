# shellcheck shell=bash disable=SC2154
# A stage of scripts/test: HIP on its NVIDIA headers. It needs CUDA.

require libamdhip64-dev
if nvidia-smi &>/dev/null; then
  test_preset hip-nvidia
else
  say "there is no NVIDIA card, so only the plug-ins and the command are built"
  configure hip-nvidia
  build hip-nvidia heddle_command
  ctest --preset hip-nvidia -R hip.plugins
fi
