# pskel_add_executable(<name> <source>...) adds a program linked to pskel. Where pskel has CUDA and
# there is a CUDA compiler, its C++ sources are compiled as CUDA, so its stencils can use the GPU.
#
# These are macros because CMake can enable a language only outside functions.

# Enables CUDA in this directory if nvcc works, and sets `_pskel_cuda_enabled`.
macro(_pskel_enable_cuda)
  if(NOT CMAKE_CUDA_COMPILER_LOADED AND NOT DEFINED CMAKE_CURRENT_FUNCTION)
    _pskel_prepare_cuda()
    if(CMAKE_CUDA_COMPILER)
      enable_language(CUDA)
    endif()
  endif()
  set(_pskel_cuda_enabled "${CMAKE_CUDA_COMPILER_LOADED}")
endmacro()

function(_pskel_prepare_cuda)
  if(NOT CMAKE_CUDA_COMPILER)
    # NVIDIA's installers leave nvcc off the PATH.
    find_program(nvcc nvcc PATHS ${CUDAToolkit_BIN_DIR} /usr/local/cuda/bin NO_CACHE)
    if(NOT nvcc AND NOT DEFINED ENV{CUDACXX})
      return()
    elseif(NOT DEFINED ENV{CUDACXX})
      set(ENV{CUDACXX} "${nvcc}")
    endif()
    # Forget an earlier failure: a toolkit may have been installed since.
    unset(CMAKE_CUDA_COMPILER CACHE)
    include(CheckLanguage)
    check_language(CUDA)
  endif()

  # With no GPU to ask, nvcc's default stands: its oldest architecture, which later ones run too.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi --list-gpus RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if(NOT failed)
      set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "The GPUs to compile for")
    endif()
  endif()
endfunction()

macro(pskel_add_executable name)
  get_target_property(_pskel_has_cuda pskel::pskel PSKEL_HAS_CUDA)
  set(_pskel_cuda_enabled FALSE)
  if(_pskel_has_cuda)
    _pskel_enable_cuda()
    if(NOT _pskel_cuda_enabled AND CMAKE_CUDA_COMPILER)
      message(FATAL_ERROR "pskel_add_executable cannot enable CUDA from inside a function: "
                          "call enable_language(CUDA) before that function")
    elseif(NOT _pskel_cuda_enabled)
      message(STATUS "pskel: there is no working CUDA compiler, so ${name} gets the CPU alone")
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
