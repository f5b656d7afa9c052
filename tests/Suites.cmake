# How doctest's suites become CTest's tests.

# Open MPI frees little at its end, which is no leak of ours.
set(PSKEL_LAUNCH ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG})
set(PSKEL_LAUNCH_ENVIRONMENT OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1
  OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none ASAN_OPTIONS=detect_leaks=0)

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

# add_suite(<program> <suite> [<device>...]) runs a suite once on each device. Here `slabs` and
# `hybrid` count as devices.
function(add_suite program suite)
  set(devices ${ARGN})
  if(NOT devices)
    set(devices host)
  endif()
  foreach(device IN LISTS devices)
    string(REPLACE " " "-" name "${suite}.${device}")
    string(REPLACE host openmp flag --device=${device})
    set(label ${device})
    if(device MATCHES "slabs|hybrid")
      set(flag --device=cuda --way=${device})
      set(label cuda)
    endif()
    add_test(NAME ${name} COMMAND ${program} "--test-suite=${suite}" ${flag})
    set_suite_properties(${name} ${label})
    # These measure or fill the device's free memory, so they need the device to themselves.
    if(name MATCHES "(endurance|beyond).cuda")
      set_tests_properties(${name} PROPERTIES RUN_SERIAL TRUE)
    endif()
  endforeach()
endfunction()

# add_sanitized(<name> <program> <tool> <suites> [<flag>...]) runs suites briefly on the GPU, under one
# of compute-sanitizer's tools.
function(add_sanitized name program tool suites)
  add_test(NAME ${name} COMMAND ${program} "--test-suite=${suites}" --device=cuda --brief ${ARGN}
    --sanitizer=${PSKEL_COMPUTE_SANITIZER} --tool=${tool})
  set_suite_properties(${name} sanitizer)
endfunction()

# Under each tool. Any further suites go under memcheck alone. racecheck is by far the slowest, so
# there each suite is a test, and they can run side by side.
function(add_sanitized_suites program common)
  string(JOIN "," all ${common} ${ARGN})
  add_sanitized(${program}.memcheck ${program} memcheck "${all}")
  add_sanitized(${program}.initcheck ${program} initcheck "${common}")
  string(REPLACE "," ";" suites "${common}")
  foreach(suite IN LISTS suites)
    string(REPLACE " " "-" name "${suite}.racecheck")
    add_sanitized(${name} ${program} racecheck "${suite}")
  endforeach()
endfunction()

function(add_sanitized_ways program suites)
  foreach(way slabs hybrid)
    foreach(tool memcheck initcheck)
      add_sanitized(${program}.${way}.${tool} ${program} ${tool} "${suites}" --way=${way})
    endforeach()
  endforeach()
endfunction()

# add_script(<name> <script> <VARIABLE=value>...)
function(add_script name script)
  list(TRANSFORM ARGN PREPEND -D)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} ${ARGN} -P ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${name} PROPERTIES LABELS build)
endfunction()

# add_together(<program> <folder> <name>...) compiles those files of the folder as one, since nvcc
# takes ten seconds over even a small file.
function(add_together program folder first)
  set(names ${first} ${ARGN})
  list(TRANSFORM names REPLACE ".+" "#include \"${CMAKE_CURRENT_SOURCE_DIR}/${folder}/\\0.cpp\"\n")
  string(JOIN "" lines ${names})
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${folder}_from_${first}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "${lines}" @ONLY)
  _pskel_add_sources(${program} "${PSKEL_HAS_CUDA}" ${source})
endfunction()
