# A user's project that builds pskel as a part of itself.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

function(read_flags variable)
  get_directory_property(options COMPILE_OPTIONS)
  get_directory_property(definitions COMPILE_DEFINITIONS)
  string(JOIN | flags "${CMAKE_BUILD_TYPE}" "${CMAKE_CXX_FLAGS}" "${CMAKE_CXX_STANDARD}"
    "${CMAKE_EXE_LINKER_FLAGS}" "${BUILD_SHARED_LIBS}" "${options}" "${definitions}")
  set(${variable} "${flags}" PARENT_SCOPE)
endfunction()
read_flags(before)

if(PSKEL_URL)
  include(FetchContent)
  FetchContent_Declare(pskel GIT_REPOSITORY ${PSKEL_URL} GIT_TAG main)
  FetchContent_MakeAvailable(pskel)
else()
  add_subdirectory(${PSKEL_FOLDER} _deps/pskel-build)
endif()
pskel_add_executable(plate ../plate.cpp)

read_flags(after)
if(NOT after STREQUAL before)
  message(FATAL_ERROR "pskel changed the flags from ${before} to ${after}")
endif()
