# Life's rules and pattern files.
add_library(pskel-life-patterns STATIC drawings.cpp lines.cpp pattern.cpp pattern_files.cpp rle.cpp
  rule.cpp)
target_include_directories(pskel-life-patterns PUBLIC ..)
target_link_libraries(pskel-life-patterns PUBLIC pskel::pskel)
pskel_compile_together(pskel-life-patterns)
pskel_enable_warnings(pskel-life-patterns)
