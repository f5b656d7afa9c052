# Builds TARGET in BUILD. That must fail, with MESSAGE in each error or the line under it.
execute_process(COMMAND ${CMAKE_COMMAND} --build ${BUILD} --target ${TARGET}
  RESULT_VARIABLE failed OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(NOT failed)
  message(FATAL_ERROR "the mistake compiled")
endif()

string(REPLACE ";" "," output "${output}")
string(REGEX MATCHALL "error: [^\n]*\n[^\n]*" errors "${output}")
list(LENGTH errors count)
list(FILTER errors INCLUDE REGEX "${MESSAGE}")
list(LENGTH errors matching)
if(count EQUAL 0 OR NOT matching EQUAL count)
  message(FATAL_ERROR "expected only the error '${MESSAGE}', but got:\n${output}")
endif()
