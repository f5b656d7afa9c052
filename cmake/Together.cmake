# Most of a small file's compile time goes to the standard headers. So this compiles the sources of
# each folder as one, which is three times faster. Their private names must then differ.
function(pskel_compile_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD TRUE UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${target}-${folder})
  endforeach()
endfunction()
