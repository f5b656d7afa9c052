# pskel_add_executable(<name> <source>...) adds a program linked to pskel. Where pskel has CUDA and
# there is a CUDA compiler, its C++ sources are compiled as CUDA, so its stencils can use the GPU.
include("${CMAKE_CURRENT_LIST_DIR}/pskelCuda.cmake")

# It is a macro because no function can enable a language.
macro(pskel_add_executable name)
  get_target_property(_pskel_has_cuda pskel::pskel PSKEL_HAS_CUDA)
  set(_pskel_cuda_enabled FALSE)
  if(_pskel_has_cuda)
    _pskel_enable_cuda()
    if(_pskel_cuda_obstacle)
      message(STATUS "pskel: ${name} gets the CPU alone, since ${_pskel_cuda_obstacle}")
    elseif(NOT _pskel_cuda_enabled)
      message(FATAL_ERROR "pskel_add_executable cannot enable CUDA from inside a function: "
                          "call enable_language(CUDA) before that function")
    endif()
  endif()
  _pskel_add_executable(${name} "${_pskel_cuda_enabled}" ${ARGN})
endmacro()

function(_pskel_add_executable name as_cuda)
  add_executable(${name})
  _pskel_add_sources(${name} "${as_cuda}" ${ARGN})
  target_link_libraries(${name} PRIVATE pskel::pskel)
  # With no build type CMake does not optimise, and a stencil runs a hundred times slower.
  target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O3>)
endfunction()

# A .cu file includes each C++ source. Setting the source's language would change it for every
# other target in the directory too.
function(_pskel_add_sources target as_cuda)
  foreach(source IN LISTS ARGN)
    if(as_cuda AND source MATCHES "\\.(cpp|cc|cxx)$")
      cmake_path(ABSOLUTE_PATH source NORMALIZE)
      cmake_path(GET source STEM stem)
      string(MD5 hash "${source}")
      string(SUBSTRING ${hash} 0 6 hash)
      set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/${target}.cuda/${stem}_${hash}.cu")
      file(CONFIGURE OUTPUT "${wrapper}" CONTENT "#include \"@source@\"\n" @ONLY)
      target_sources(${target} PRIVATE "${wrapper}")
    else()
      target_sources(${target} PRIVATE "${source}")
    endif()
  endforeach()
endfunction()
