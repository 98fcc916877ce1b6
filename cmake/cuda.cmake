# Finds the CUDA toolkit, and builds a target's C++ sources with nvcc.

# Sets <out> to what any file with kernels needs of nvcc.
function(_heddle_nvcc_options out)
  set(${out}
    --extended-lambda
    --expt-relaxed-constexpr # std::min and the like, in a kernel. host-only.awk checks what they reach
    --diag-error=2908 # an implicit capture of `this` would hand the GPU a host pointer
    --diag-suppress=20011,20014 # calls to the host, which host-only.awk refuses if a kernel reaches them
    PARENT_SCOPE)
endfunction()

# Sets <out> to nvcc's options for a list in the syntax of CMAKE_CUDA_ARCHITECTURES.
function(_heddle_nvcc_architecture_options out)
  set(options "")
  foreach(entry IN LISTS ARGN)
    if(entry MATCHES "^(all|all-major)$")
      list(APPEND options -arch=${entry})
    elseif(entry MATCHES "^([0-9]+[af]?)(-real|-virtual)?$")
      if(NOT CMAKE_MATCH_2 STREQUAL "-virtual")
        list(APPEND options --generate-code=arch=compute_${CMAKE_MATCH_1},code=sm_${CMAKE_MATCH_1})
      endif()
      if(NOT CMAKE_MATCH_2 STREQUAL "-real")
        list(APPEND options --generate-code=arch=compute_${CMAKE_MATCH_1},code=compute_${CMAKE_MATCH_1})
      endif()
    else()
      message(FATAL_ERROR "Heddle: \"${entry}\" in CMAKE_CUDA_ARCHITECTURES is not an architecture. "
        "Write, for example, 90, \"80-real;90\" or native.")
    endif()
  endforeach()
  set(${out} ${options} PARENT_SCOPE)
endfunction()

# Sets <out> to the cards in this machine that nvcc knows, or else to one architecture. nvcc's own -arch=native
# would let ccache reuse an object that was built for another card.
function(_heddle_native_architectures out)
  get_property(found GLOBAL PROPERTY HEDDLE_NATIVE_ARCHITECTURES)
  if(NOT found)
    get_property(nvcc GLOBAL PROPERTY HEDDLE_NVCC)
    execute_process(COMMAND "${nvcc}" --list-gpu-code OUTPUT_VARIABLE known)
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
      OUTPUT_VARIABLE cards ERROR_QUIET)
    string(REPLACE "." "" cards "${cards}")
    string(REGEX MATCHALL "[0-9]+" known "${known}")
    string(REPLACE "\n" ";" cards "${cards}")
    set(found "")
    foreach(architecture IN LISTS known)
      if(architecture IN_LIST cards)
        list(APPEND found ${architecture})
      endif()
    endforeach()
    if(NOT found)
      set(found 90) # its PTX also serves a card that is newer than nvcc
    endif()
    set_property(GLOBAL PROPERTY HEDDLE_NATIVE_ARCHITECTURES ${found})
  endif()
  set(${out} ${found} PARENT_SCOPE)
endfunction()

# Sets <out> to the user's architectures, or else to current cards, with PTX for those that come later.
function(_heddle_cuda_architectures out)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}" CACHE STRING "CUDA architectures")
  endif()
  if(CMAKE_CUDA_ARCHITECTURES STREQUAL "native")
    _heddle_native_architectures(architectures)
  elseif(CMAKE_CUDA_ARCHITECTURES)
    set(architectures ${CMAKE_CUDA_ARCHITECTURES})
  else()
    get_property(version GLOBAL PROPERTY HEDDLE_NVCC_VERSION)
    set(architectures 75-real 80-real 90 100-real 120)
    if(version VERSION_LESS 13)
      list(PREPEND architectures 70-real)
    endif()
  endif()
  set(${out} ${architectures} PARENT_SCOPE)
endfunction()

# Records the toolkit in global properties, which a parent project's calls to heddle_kernels can see.
function(_heddle_find_cuda)
  if(DEFINED HEDDLE_CUDA AND NOT HEDDLE_CUDA)
    message(STATUS "Heddle: HEDDLE_CUDA is off, so kernels are built for the CPU only")
    return()
  endif()

  # FindCUDAToolkit heeds these two only when the CUDA language is enabled.
  foreach(nvcc IN ITEMS "${CMAKE_CUDA_COMPILER}" "$ENV{CUDACXX}")
    if(IS_ABSOLUTE "${nvcc}")
      set(CUDAToolkit_NVCC_EXECUTABLE "${nvcc}" CACHE FILEPATH "nvcc")
    endif()
  endforeach()
  find_package(CUDAToolkit QUIET GLOBAL)

  # nvcc 12.4 rejects a call with a default source_location once a concept or a trait has tried that call.
  set(oldest 12.8)
  if(NOT CUDAToolkit_FOUND OR NOT CUDAToolkit_NVCC_EXECUTABLE)
    set(obstacle "no CUDA toolkit was found (CUDAToolkit_ROOT names one)")
  elseif(CUDAToolkit_VERSION VERSION_LESS oldest)
    set(obstacle "${CUDAToolkit_NVCC_EXECUTABLE} is CUDA ${CUDAToolkit_VERSION}, older than ${oldest}")
  else()
    set_property(GLOBAL PROPERTY HEDDLE_NVCC "${CUDAToolkit_NVCC_EXECUTABLE}")
    set_property(GLOBAL PROPERTY HEDDLE_NVCC_VERSION "${CUDAToolkit_VERSION}")
    _heddle_found(cuda)
    _heddle_cuda_architectures(architectures)
    message(STATUS "Heddle: kernels are built for the CPU and, by CUDA ${CUDAToolkit_VERSION}, "
      "for architectures ${architectures}")
    return()
  endif()

  if(HEDDLE_CUDA)
    message(FATAL_ERROR "Heddle: HEDDLE_CUDA is on, but ${obstacle}.")
  endif()
  message(STATUS "Heddle: ${obstacle}, so kernels are built for the CPU only")
endfunction()

# Sets <out> to the option that names the user's host compiler for nvcc, if there is one.
function(_heddle_nvcc_host_option out)
  if(NOT CMAKE_CUDA_HOST_COMPILER AND NOT "$ENV{CUDAHOSTCXX}" STREQUAL "")
    set(CMAKE_CUDA_HOST_COMPILER "$ENV{CUDAHOSTCXX}" CACHE FILEPATH "nvcc's host compiler" FORCE)
  endif()
  set(${out} "" PARENT_SCOPE)
  if(CMAKE_CUDA_HOST_COMPILER AND NOT CMAKE_CUDA_FLAGS MATCHES "-ccbin|--compiler-bindir")
    set(${out} "-ccbin=${CMAKE_CUDA_HOST_COMPILER}" PARENT_SCOPE)
  endif()
endfunction()

# Sets <out> to GNU or Clang, for the host compiler that nvcc has with these options. Stops if nvcc refuses it.
function(_heddle_try_nvcc_host out nvcc)
  string(MD5 key "${nvcc};${ARGN}")
  if(NOT _HEDDLE_NVCC_HOST_${key})
    set(probe "${CMAKE_BINARY_DIR}/CMakeFiles/heddle_probe.cu")
    file(WRITE "${probe}" "#ifdef __clang__\nheddle_has_clang\n#endif\n")
    execute_process(COMMAND "${nvcc}" ${ARGN} -std=c++20 -E "${probe}"
      RESULT_VARIABLE failed OUTPUT_VARIABLE text ERROR_VARIABLE complaint)
    if(failed)
      list(JOIN ARGN " " options)
      message(FATAL_ERROR "Heddle: nvcc doesn't work with ${options}:\n${complaint}\n"
        "Name a host compiler that it supports with -DCMAKE_CUDA_HOST_COMPILER, or with CUDAHOSTCXX in a new "
        "build folder. Or build for the CPU with -DHEDDLE_CUDA=OFF.")
    endif()
    set(_HEDDLE_NVCC_HOST_${key} GNU CACHE INTERNAL "")
    if(text MATCHES "heddle_has_clang")
      set(_HEDDLE_NVCC_HOST_${key} Clang CACHE INTERNAL "")
    endif()
  endif()
  set(${out} ${_HEDDLE_NVCC_HOST_${key}} PARENT_SCOPE)
endfunction()

# Further arguments are options for nvcc.
function(_heddle_use_cuda target)
  get_property(nvcc GLOBAL PROPERTY HEDDLE_NVCC)
  _heddle_cuda_architectures(architectures)
  _heddle_nvcc_architecture_options(architecture_options ${architectures})
  _heddle_nvcc_options(options)
  _heddle_nvcc_host_option(host)
  separate_arguments(user_options UNIX_COMMAND "${CMAKE_CUDA_FLAGS}")
  _heddle_launch(${target} nvcc "${nvcc}" ${options} ${architecture_options} ${host} ${user_options} ${ARGN})
  _heddle_link(${target} CUDA::cudart_static "$<LINK_ONLY:CUDA::cudart_static>")

  if(NOT host AND NOT CMAKE_CUDA_FLAGS MATCHES "-ccbin|--compiler-bindir")
    set(host "-ccbin=${CMAKE_CXX_COMPILER}")
  endif()
  _heddle_try_nvcc_host(id "${nvcc}" ${host} ${user_options})
  set_target_properties(${target} PROPERTIES HEDDLE_HOST_COMPILER_ID ${id} HEDDLE_BY_NVCC TRUE)
  set_property(GLOBAL PROPERTY HEDDLE_NVCC_LINKER "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/nvcc-linker" "${nvcc}" ${host} ${user_options} --)
endfunction()

if((HEDDLE_HIP OR HEDDLE_SYCL OR heddle_HAS_HIP OR heddle_HAS_SYCL)
    AND ((DEFINED HEDDLE_CUDA AND NOT HEDDLE_CUDA) OR (DEFINED heddle_HAS_CUDA AND NOT heddle_HAS_CUDA)))
  # The other vendor says what kernels are built for.
elseif(DEFINED heddle_HAS_CUDA AND NOT heddle_HAS_CUDA)
  message(STATUS "Heddle: this package has no CUDA plug-in, so kernels are built for the CPU only")
else()
  _heddle_find_cuda()
endif()
