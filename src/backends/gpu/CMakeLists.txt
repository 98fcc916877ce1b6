# The CUDA and HIP plug-ins: the sources here, built by each vendor's compiler, and a folder for what differs.
foreach(vendor IN ITEMS cuda hip)
  if(vendor IN_LIST vendors)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp ${vendor}/*.cpp)
    heddle_add_plugin(heddle_${vendor} ${sources})
    heddle_compile_by_folder(heddle_${vendor})
    cmake_language(CALL _heddle_use_${vendor} heddle_${vendor})
  endif()
endforeach()
