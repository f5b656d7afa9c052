# Checks that each C++ sample in PAGE is cut from one of the compiled files under SOURCES.
# A line that holds only "// ..." parts a sample into pieces. Indentation does not count.
function(read_flat path variable)
  file(READ "${path}" text)
  string(REGEX REPLACE "\n +" "\n" text "${text}")
  # These would be taken for the marks of a list.
  string(REGEX REPLACE "[][;]" "_" text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE files "${SOURCES}/*.cpp")
foreach(path IN LISTS files)
  read_flat("${path}" text)
  string(APPEND compiled "${text}")
endforeach()

read_flat("${PAGE}" page)
string(REGEX MATCHALL "```cpp\n[^`]*" samples "${page}")
if(NOT samples)
  message(FATAL_ERROR "${PAGE} has no sample")
endif()
string(REPLACE "```cpp\n" "" samples "${samples}")
string(REPLACE "// ...\n" ";" pieces "${samples}")
foreach(piece IN LISTS pieces)
  string(FIND "${compiled}" "${piece}" position)
  if(position EQUAL -1)
    message(SEND_ERROR "${PAGE} has a sample that is in no file under ${SOURCES}:\n${piece}")
  endif()
endforeach()
