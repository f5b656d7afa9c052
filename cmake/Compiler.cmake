# Says that a compiler is too old, before it fails with pages of errors.
set(least_GNU 12)
set(least_Clang 19)
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${least_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR
    "${CMAKE_CXX_COMPILER}, of version ${CMAKE_CXX_COMPILER_VERSION}, is too old: pskel needs "
    "GCC ${least_GNU} or Clang ${least_Clang}. Debian 12, Ubuntu 24.04 and later have one. "
    "To use another compiler: make clean && make CXX=g++-${least_GNU}")
endif()
