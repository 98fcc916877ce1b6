# The installed package. Every path in it is relative, so it can be moved.

include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/heddle")

install(TARGETS heddle EXPORT heddle INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/heddle TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

foreach(vendor IN ITEMS cuda hip sycl)
  set(has_${vendor} FALSE)
  if(TARGET heddle_${vendor})
    set(has_${vendor} TRUE)
    install(TARGETS heddle_${vendor} LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
  endif()
  if(TARGET heddle_tensor_${vendor})
    install(TARGETS heddle_tensor_${vendor} LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
  endif()
endforeach()
# Lines of CMake in which a vendor's file tells its installed self how the plug-in was built.
get_property(vendor_settings GLOBAL PROPERTY HEDDLE_PACKAGE_SETTINGS)

if(HEDDLE_BUILD_COMMAND)
  file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  set_target_properties(heddle_command PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  install(TARGETS heddle_command)
endif()

# An export of its own, so that only a project that asks for the component needs MPI.
if(TARGET heddle_mpi)
  set_target_properties(heddle_mpi PROPERTIES INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS heddle_mpi EXPORT heddle-mpi)
  install(EXPORT heddle-mpi NAMESPACE heddle:: FILE heddle-mpi-targets.cmake DESTINATION "${package_dir}")
endif()
if(TARGET heddle_command_mpi)
  set_target_properties(heddle_command_mpi PROPERTIES
    INSTALL_RPATH "$ORIGIN/${bin_to_lib}" INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS heddle_command_mpi)
endif()

install(EXPORT heddle NAMESPACE heddle:: FILE heddle-targets.cmake DESTINATION "${package_dir}")
configure_file(cmake/heddle-config.cmake.in package/heddle-config.cmake @ONLY)
write_basic_package_version_file(package/heddle-config-version.cmake COMPATIBILITY SameMajorVersion)
install(
  FILES
    "${PROJECT_BINARY_DIR}/package/heddle-config.cmake"
    "${PROJECT_BINARY_DIR}/package/heddle-config-version.cmake"
    cmake/finish-targets.cmake
    cmake/kernel-compiler.cmake
    cmake/kernels.cmake
  DESTINATION "${package_dir}")
install(DIRECTORY cmake/ DESTINATION "${package_dir}" USE_SOURCE_PERMISSIONS
  FILES_MATCHING REGEX "/((cuda|hip|sycl)\\.cmake|[a-z]+-launcher|nvcc-(checked|linker)|host-(only|calls)\\.awk)$")

block()
  set(folder "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
  file(RELATIVE_PATH pkgconfig_to_prefix "${folder}" "${CMAKE_INSTALL_PREFIX}")
  file(RELATIVE_PATH pkgconfig_to_headers "${folder}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  _heddle_loop_options(loop_options GNU)
  _heddle_nvcc_options(nvcc_options)
  list(JOIN loop_options " " loop_options)
  list(JOIN nvcc_options " " nvcc_options)
  configure_file(cmake/heddle.pc.in package/heddle.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/package/heddle.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endblock()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR "")
  include(CPack)
endif()
