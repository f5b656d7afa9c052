# A user's project: it sets no flag, and knows nothing of CUDA.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

find_package(pskel REQUIRED)           # after make install
pskel_add_executable(plate plate.cpp)  # compiled as CUDA where there is a CUDA compiler

# An ordinary target gets the CPU.
add_executable(plate-on-cpu plate.cpp)
target_link_libraries(plate-on-cpu PRIVATE pskel::reproducible)
target_compile_options(plate-on-cpu PRIVATE -O2)

pskel_add_executable(old-program old_program.cpp)
target_link_libraries(old-program PRIVATE pskel::classic)

add_executable(old-program-on-cpu old_program.cpp)
target_link_libraries(old-program-on-cpu PRIVATE pskel::classic)

# CMake hides the warnings of installed headers, unless it is told not to.
foreach(program old-program old-program-on-cpu)
  set_target_properties(${program} PROPERTIES NO_SYSTEM_FROM_IMPORTED TRUE)
  target_compile_options(${program} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Werror>"
    "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings;-Xcompiler=-Wall,-Wextra,-Wshadow,-Werror>")
endforeach()
