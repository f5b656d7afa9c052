# Which GPUs the build compiles for, given what nvidia-smi lists and what nvcc knows.
include(${CMAKE_CURRENT_LIST_DIR}/mocks.cmake)

mock(nvcc "printf 'compute_%s\\n' 50 61 75 80 90 86")
file(WRITE ${WORK}/choose.cmake "
  cmake_minimum_required(VERSION 3.25)
  include(${ROOT}/cmake/pskelCuda.cmake)
  set(CMAKE_CUDA_COMPILER ${WORK}/mocks/nvcc)
  _pskel_choose_architectures()
  message(\"chose \${CMAKE_CUDA_ARCHITECTURES}.\")")

function(check_choice nvidia_smi chosen)
  mock(nvidia-smi "${nvidia_smi}")
  expect(SUCCESS "chose ${chosen}\\." ${with_mocks} ${CMAKE_COMMAND} ${ARGN} -P choose.cmake)
endfunction()

check_choice("printf '8.6\\n9.0\\n8.6\\n'" "86.90")
check_choice("echo 12.0" 90)  # A card that is newer than nvcc.
check_choice("echo 6.1" 75)   # A card that is too old.
check_choice("echo 'Field compute_cap is not valid in 470.2'; exit 2" 75)  # An old driver.
check_choice("echo 9.0" 80 -DCMAKE_CUDA_ARCHITECTURES=80)
check_choice("echo 9.0" 90 -DCMAKE_CUDA_ARCHITECTURES=52)  # What CMake takes from nvcc 12.
file(REMOVE_RECURSE ${WORK})
