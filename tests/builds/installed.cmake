# Installs BUILD, moves the install, and builds and runs the example in SOURCE against it.
function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${WORK} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(READ ${SOURCE}/plate.cpp example)
file(READ ${SOURCE}/../../../README.md readme)
string(FIND "${readme}" "${example}" place)
if(place EQUAL -1)
  message(FATAL_ERROR "the README's example is not the one that is tested")
endif()

file(REMOVE_RECURSE ${WORK})
file(MAKE_DIRECTORY ${WORK})
run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${WORK}/first)
file(RENAME ${WORK}/first ${WORK}/moved)

run(${CMAKE_COMMAND} -S ${SOURCE} -B build -DCMAKE_PREFIX_PATH=${WORK}/moved
    -DCMAKE_CXX_COMPILER=${COMPILER} "-DCMAKE_CXX_FLAGS=${FLAGS}")
run(${CMAKE_COMMAND} --build build)
foreach(program plate plate-on-cpu)
  file(REMOVE ${WORK}/plate.png)
  execute_process(COMMAND build/${program} WORKING_DIRECTORY ${WORK} OUTPUT_VARIABLE report
    COMMAND_ERROR_IS_FATAL ANY)
  message(STATUS "${program}: ${report}")
  if(NOT report MATCHES "5000 steps" OR NOT EXISTS ${WORK}/plate.png)
    message(FATAL_ERROR "${program} did not run the example")
  elseif(program STREQUAL plate AND "$ENV{PSKEL_REQUIRE_GPU}" AND NOT report MATCHES "^cuda")
    message(FATAL_ERROR "${program} did not use the GPU")
  endif()
endforeach()
