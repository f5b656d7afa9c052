# How doctest's suites become CTest's tests.

function(add_test_program name)
  pskel_add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE pskel-test-support)
  pskel_enable_warnings(${name})
endfunction()

function(set_suite_properties name label)
  # A filter that matches no test case must not pass. Spinning threads would starve other tests.
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77 TIMEOUT 1200
    FAIL_REGULAR_EXPRESSION "test cases: +0 " ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()

# add_suite(<program> <suite> [<device>...]) runs a suite once on each device.
function(add_suite program suite)
  set(devices ${ARGN})
  if(NOT devices)
    set(devices host)
  endif()
  foreach(device IN LISTS devices)
    string(REPLACE " " "-" name "${suite}.${device}")
    string(REPLACE host openmp flag --device=${device})
    add_test(NAME ${name} COMMAND ${program} "--test-suite=${suite}" ${flag})
    set_suite_properties(${name} ${device})
    # It measures the device's free memory, so it needs the device to itself.
    if(name STREQUAL "endurance.cuda")
      set_tests_properties(${name} PROPERTIES RUN_SERIAL TRUE)
    endif()
  endforeach()
endfunction()

# Runs suites briefly on the GPU under each of compute-sanitizer's tools.
function(add_sanitized_suites program suites)
  foreach(tool memcheck racecheck initcheck)
    add_test(NAME ${program}.${tool}
      COMMAND ${program} "--test-suite=${suites}" --device=cuda --brief
              --sanitizer=${PSKEL_COMPUTE_SANITIZER} --tool=${tool})
    set_suite_properties(${program}.${tool} sanitizer)
  endforeach()
endfunction()
