file(GLOB sources CONFIGURE_DEPENDS *.cpp)
heddle_add_plugin(heddle_sycl ${sources})
target_link_libraries(heddle_sycl PRIVATE ${CMAKE_DL_LIBS})
_heddle_use_sycl(heddle_sycl)
