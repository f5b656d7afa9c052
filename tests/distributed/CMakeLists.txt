# Tests under mpirun: on one host, over shared memory, with more ranks than cores, and as root too.
target_link_libraries(pskel-test-support PUBLIC pskel::mpi)
target_compile_definitions(pskel-test-support PUBLIC PSKEL_HAS_MPI)

add_test_program(pskel-tests-distributed runs.cpp)
target_sources(pskel-tests-distributed PRIVATE agreement.cpp files.cpp host_functors.cpp machine.cpp)

function(add_launch name label ranks)
  add_test(NAME ${name} COMMAND ${PSKEL_LAUNCH} ${ranks} ${ARGN})
  set_suite_properties(${name} ${label})
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT ${PSKEL_LAUNCH_ENVIRONMENT})
  set_tests_properties(${name} PROPERTIES PROCESSORS 2)
endfunction()

# A rank that fails a check stops, and so ends the others.
function(add_ranks device label ranks)
  set(flags --way=ranks --device=${device} --abort-after=1)
  set(left_out "distributed series")
  if(ranks EQUAL 1)
    string(APPEND left_out ",several processes")
  endif()
  list(APPEND flags "--test-suite-exclude=${left_out}")
  add_launch(differential.${device}.${ranks}-ranks ${label} ${ranks} $<TARGET_FILE:pskel-tests>
    "--test-suite=differential*,several processes" ${flags})
  add_launch(distributed.${device}.${ranks}-ranks ${label} ${ranks}
    $<TARGET_FILE:pskel-tests-distributed> ${flags})
  add_launch(reproducible.${device}.${ranks}-ranks ${label} ${ranks}
    $<TARGET_FILE:pskel-tests-reproducible> ${flags})
endfunction()

foreach(ranks RANGE 1 6)
  add_ranks(openmp mpi ${ranks})
endforeach()
add_ranks(cuda cuda 2)

# It stands apart, since a build without netcdf-c skips it.
foreach(ranks 1 4)
  add_launch(series.${ranks}-ranks mpi ${ranks} $<TARGET_FILE:pskel-tests-distributed>
    "--test-suite=distributed series" --way=ranks --device=openmp --abort-after=1)
endforeach()

add_executable(pskel-deserter deserter.cpp)
target_link_libraries(pskel-deserter PRIVATE pskel::mpi)
pskel_enable_warnings(pskel-deserter)

function(add_desertion way message)
  add_launch(deserter.${way} mpi 3 $<TARGET_FILE:pskel-deserter> ${way})
  set_tests_properties(deserter.${way} PROPERTIES PASS_REGULAR_EXPRESSION ${message} TIMEOUT 120)
endfunction()

add_desertion(returns "process 2 has ended, while the others still work")
add_desertion(throws "the last rank gives up")
add_desertion(strands "the last rank gives up")

add_executable(pskel-launched launched.cpp)
target_link_libraries(pskel-launched PRIVATE pskel::mpi)
pskel_enable_warnings(pskel-launched)

# add_launcher(<name> <message> <VARIABLE=value>... [<command>...]) mocks a launcher by its variables.
function(add_launcher name message)
  add_test(NAME launcher.${name} COMMAND ${CMAKE_COMMAND} -E env ${PSKEL_LAUNCH_ENVIRONMENT} ${ARGN}
    $<TARGET_FILE:pskel-launched>)
  set_tests_properties(launcher.${name} PROPERTIES LABELS mpi PASS_REGULAR_EXPRESSION ${message}
    TIMEOUT 120)
endfunction()

set(job SLURM_NTASKS=4 SLURM_PROCID=0)
add_launcher(srun "4 tasks without MPI.*srun --mpi=pmix" ${job} SLURM_STEP_NUM_TASKS=4)
add_launcher(batch-script "alone" ${job})
add_launcher(one-task "alone" ${job} SLURM_STEP_NUM_TASKS=1)
add_launcher(terminal "alone" ${job} SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=1)
add_launcher(mpirun-in-a-step "joined 1" ${job} SLURM_STEP_NUM_TASKS=4 ${PSKEL_LAUNCH} 1)
add_launcher(other-mpi "4 processes were launched, but MPI sees only 1" PMI_RANK=0 PMI_SIZE=4)
