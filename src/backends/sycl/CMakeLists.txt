file(GLOB sources CONFIGURE_DEPENDS *.cpp)
heddle_add_plugin(heddle_sycl ${sources})
_heddle_use_sycl(heddle_sycl)
