# What the headers say to an nvcc that cannot build them. The host's preprocessor plays nvcc's.
include(${CMAKE_CURRENT_LIST_DIR}/mocks.cmake)

foreach(header pskel.hpp classic/PSkel.h)
  set(nvcc_12 ${COMPILER} -std=c++20 -E -o /dev/null -x c++ ${ROOT}/include/pskel/${header}
    -I${ROOT}/include -D__NVCC__ -D__CUDACC_VER_MAJOR__=12)
  set(nvcc_12_4 ${nvcc_12} -D__CUDACC_VER_MINOR__=4)
  expect(FAILURE "use 12.4 or later" ${nvcc_12} -D__CUDACC_VER_MINOR__=3)
  expect(FAILURE "give nvcc -arch=sm_75" ${nvcc_12_4} -D__CUDA_ARCH__=520)
  expect(FAILURE "of the major version" ${nvcc_12_4} -DPSKEL_CUDA_MAJOR=13)
  expect(SUCCESS ".*" ${nvcc_12_4} -D__CUDA_ARCH__=750 -DPSKEL_CUDA_MAJOR=12)
endforeach()
file(REMOVE_RECURSE ${WORK})
