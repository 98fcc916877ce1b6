# Each folder here holds the client programs of a release. tests/package builds and runs them, as a user would.

add_test(NAME clients.unchanged COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/checksums")

# Never built here: these tell clang-tidy and editors how the sources compile.
enable_language(C)
file(GLOB sources CONFIGURE_DEPENDS */cpp/*.cpp */c/*.c)
if(NOT TARGET heddle::mpi)
  list(FILTER sources EXCLUDE REGEX "/mpi[^/]*\\.cpp$")
endif()
add_library(client_sources OBJECT EXCLUDE_FROM_ALL ${sources})
set_target_properties(client_sources PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_definitions(client_sources PRIVATE HEDDLE_REPRODUCIBLE)
target_link_libraries(client_sources PRIVATE heddle::heddle $<TARGET_NAME_IF_EXISTS:heddle::mpi>)
