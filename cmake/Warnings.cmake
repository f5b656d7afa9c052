# The warnings for pskel's own targets. Users' targets keep their own flags.
function(pskel_enable_warnings target)
  set(warnings -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    # It takes any span that a function returns for a reference to that function's arguments.
    list(APPEND warnings -Wno-dangling-reference)
  endif()
  set(nvcc_warnings)
  if(PSKEL_WERROR)
    list(APPEND warnings -Werror)
    set(nvcc_warnings --Werror=all-warnings)
  endif()
  list(JOIN warnings "," joined)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${warnings};-Wpedantic>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${joined};${nvcc_warnings}>")
endfunction()
