# Stand-ins for tools that this machine lacks, and a check of what a command says.
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

# The user's own choices would hide those under test.
unset(ENV{CUDACXX})
unset(ENV{CUDAARCHS})

# Writes a shell script as ${WORK}/mocks/<name>.
function(mock name script)
  file(WRITE ${WORK}/mocks/${name} "#!/bin/sh\n${script}\n")
  file(CHMOD ${WORK}/mocks/${name} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endfunction()

# An nvcc that claims this version, and leaves all else to the real one.
function(mock_nvcc version)
  mock(nvcc "if [ \"$1\" = --version ]; then
    echo 'Cuda compilation tools, release ${version}, V${version}.0'
  else
    exec '${NVCC}' \"$@\"
  fi")
endfunction()

# expect(<SUCCESS or FAILURE> <pattern> <command>...)
function(expect outcome pattern)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${WORK} RESULT_VARIABLE failed
    OUTPUT_VARIABLE output ERROR_VARIABLE output)
  string(REGEX REPLACE "[ \n]+" " " flat "${output}")  # CMake wraps its errors.
  set(found SUCCESS)
  if(failed)
    set(found FAILURE)
  endif()
  if(NOT found STREQUAL outcome OR NOT flat MATCHES "${pattern}")
    message(FATAL_ERROR "expected ${outcome} and '${pattern}' of ${ARGN}, not ${found}:\n${output}")
  endif()
endfunction()

set(with_mocks ${CMAKE_COMMAND} -E env PATH=${WORK}/mocks:$ENV{PATH})
set(configure_pskel ${CMAKE_COMMAND} --fresh -S ${ROOT} -B build -DCMAKE_CXX_COMPILER=${COMPILER}
  -DPSKEL_APPS=OFF -DPSKEL_TESTS=OFF -DPSKEL_MPI=OFF)
