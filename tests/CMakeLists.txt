find_package(doctest 2.4.9 REQUIRED)
find_package(nlohmann_json QUIET)
find_program(PSKEL_COMPUTE_SANITIZER compute-sanitizer HINTS ${CUDAToolkit_BIN_DIR})

add_library(pskel-test-support STATIC support/main.cpp support/harness.cpp differential/trial.cpp)
target_include_directories(pskel-test-support PUBLIC . ../src)
target_link_libraries(pskel-test-support PUBLIC pskel::pskel doctest::doctest)
pskel_enable_warnings(pskel-test-support)

# Sources that hold Stencils are compiled as CUDA where they can be. The host compiler is faster
# for the rest.
function(add_test_program name)
  pskel_add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE pskel-test-support)
  pskel_enable_warnings(${name})
endfunction()

# add_suite(<program> <suite> [<device>...]) runs a doctest suite, once on each device.
function(add_suite program suite)
  set(devices ${ARGN})
  if(NOT devices)
    set(devices host)
  endif()
  foreach(device IN LISTS devices)
    string(REPLACE " " "-" name "${suite}.${device}")
    string(REPLACE host openmp flag --device=${device})
    add_test(NAME ${name} COMMAND ${program} "--test-suite=${suite}" ${flag})
    set_tests_properties(${name} PROPERTIES LABELS ${device} SKIP_RETURN_CODE 77 TIMEOUT 1200
      FAIL_REGULAR_EXPRESSION "test cases: +0 " ENVIRONMENT OMP_WAIT_POLICY=passive)
    # These measure or fill the device's memory, so they need it to themselves.
    if(suite MATCHES "^(large|endurance)$" AND device STREQUAL "cuda")
      set_tests_properties(${name} PROPERTIES RUN_SERIAL TRUE)
    endif()
  endforeach()
endfunction()

add_test_program(pskel-tests
  differential/lines_and_volumes.cpp differential/plane_numbers.cpp differential/plane_reads.cpp
  differential/plane_structs.cpp skeletons/boundaries.cpp skeletons/endurance.cpp
  skeletons/large.cpp skeletons/refusals.cpp skeletons/runs.cpp)
target_sources(pskel-tests PRIVATE skeletons/host_functors.cpp)
add_test_program(pskel-tests-reproducible builds/reproducible.cpp)
target_link_libraries(pskel-tests-reproducible PRIVATE pskel::reproducible)
add_test_program(pskel-tests-indices builds/check_indices.cpp)
target_compile_definitions(pskel-tests-indices PRIVATE PSKEL_CHECK_INDICES)

foreach(suite boundaries runs refusals endurance large)
  add_suite(pskel-tests ${suite} sequential openmp cuda)
endforeach()
foreach(suite numbers structs reads ranks)
  add_suite(pskel-tests "differential ${suite}" openmp cuda)
endforeach()
add_suite(pskel-tests "host functors" sequential openmp)
add_suite(pskel-tests-reproducible reproducible openmp cuda)
add_suite(pskel-tests-indices "check indices" sequential openmp cuda)
