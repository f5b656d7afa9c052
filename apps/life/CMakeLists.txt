# Life's rules and pattern files. They share the library's own lines of text and atomic saving.
add_library(pskel-life-patterns STATIC drawings.cpp pattern.cpp pattern_files.cpp rle.cpp rule.cpp)
target_include_directories(pskel-life-patterns PUBLIC .. PRIVATE ../../src)
target_link_libraries(pskel-life-patterns PUBLIC pskel::pskel)
pskel_compile_together(pskel-life-patterns)
pskel_enable_warnings(pskel-life-patterns)
