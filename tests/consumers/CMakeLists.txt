# Users' projects, built outside this one in each way that the manual gives.
function(add_consumer name)
  add_script(${name} ${name}.cmake ROOT=${PROJECT_SOURCE_DIR} BUILD=${PROJECT_BINARY_DIR}
    NAME=${name} COMPILER=${CMAKE_CXX_COMPILER} "FLAGS=${CMAKE_CXX_FLAGS}"
    LIBDIR=${CMAKE_INSTALL_LIBDIR} HAS_CUDA=${PSKEL_HAS_CUDA} NVCC=${CMAKE_CUDA_COMPILER}
    CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR})
  set_tests_properties(${name} PROPERTIES LABELS consumer SKIP_REGULAR_EXPRESSION "Skipped: ")
endfunction()

if(PSKEL_INSTALL)
  add_consumer(installed)
  add_consumer(pkg_config)
  add_consumer(other_cuda)
endif()
if(PSKEL_INSTALL AND PROJECT_IS_TOP_LEVEL)
  add_consumer(packages)
  set_tests_properties(packages PROPERTIES RESOURCE_LOCK build)  # CPack builds first.
endif()
add_consumer(subproject)

# Machines unlike this one.
add_consumer(old_tools)
add_consumer(architectures)
add_consumer(nvcc_by_hand)
