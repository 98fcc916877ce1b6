# The CUDA and HIP plug-ins: one source, built by each vendor's compiler.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(vendor IN ITEMS cuda hip)
  if(vendor IN_LIST vendors)
    heddle_add_plugin(heddle_${vendor} ${sources})
    cmake_language(CALL _heddle_use_${vendor} heddle_${vendor})
  endif()
endforeach()
