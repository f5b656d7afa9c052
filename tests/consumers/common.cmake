# What the consumers' scripts share. Each works in a new folder, WORK, outside the checkout.
cmake_minimum_required(VERSION 3.25)
execute_process(COMMAND mktemp -d -t pskel-${NAME}.XXXXXX OUTPUT_VARIABLE WORK
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
file(COPY ${CMAKE_CURRENT_LIST_DIR}/project DESTINATION ${WORK})

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${WORK} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

macro(skip reason)
  file(REMOVE_RECURSE ${WORK})
  message("Skipped: ${reason}")
  return()
endmacro()

macro(skip_without program)
  find_program(found_${program} ${program})
  if(NOT found_${program})
    skip("there is no ${program}")
  endif()
endmacro()

function(install_and_move)
  run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${WORK}/first)
  file(RENAME ${WORK}/first ${WORK}/moved)
endfunction()

# configure(<source folder> <flag>...)
function(configure source)
  run(${CMAKE_COMMAND} --fresh -S ${source} -B build -DCMAKE_CXX_COMPILER=${COMPILER}
      "-DCMAKE_CXX_FLAGS=${FLAGS}" ${ARGN})
endfunction()

function(check_example program)
  file(REMOVE ${WORK}/plate.png)
  execute_process(COMMAND ${WORK}/${program} WORKING_DIRECTORY ${WORK} OUTPUT_VARIABLE report
    COMMAND_ERROR_IS_FATAL ANY)
  message(STATUS "${program}: ${report}")
  if(NOT report MATCHES "5000 steps" OR NOT EXISTS ${WORK}/plate.png)
    message(FATAL_ERROR "${program} did not run the example")
  elseif(program STREQUAL build/plate AND "$ENV{PSKEL_REQUIRE_GPU}" AND NOT report MATCHES "^cuda")
    message(FATAL_ERROR "${program} did not use the GPU")
  endif()
endfunction()

# The library must print nothing of its own, and free at the end what the program has not.
function(check_old_program program)
  execute_process(COMMAND ${WORK}/${program} ${ARGN} OUTPUT_VARIABLE out ERROR_VARIABLE out
    COMMAND_ERROR_IS_FATAL ANY)
  if(NOT out STREQUAL "result 25\n")
    message(FATAL_ERROR "${program} printed: ${out}")
  endif()
  execute_process(COMMAND ${CMAKE_COMMAND} -E env PSKEL_LOG=debug ${WORK}/${program} ${ARGN}
    ERROR_VARIABLE log COMMAND_ERROR_IS_FATAL ANY)
  foreach(action allocated freed)
    string(REGEX MATCHALL "debug: ${action} " lines "${log}")
    list(LENGTH lines ${action})
  endforeach()
  if(allocated LESS 6 OR NOT freed EQUAL allocated OR log MATCHES "(error|warning): (freeing|unpinning)")
    message(FATAL_ERROR "${program} freed ${freed} of ${allocated} blocks:\n${log}")
  endif()
endfunction()
