# The warnings for pskel's own targets. Users' targets keep their own flags.
function(pskel_enable_warnings target)
  set(warnings -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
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
