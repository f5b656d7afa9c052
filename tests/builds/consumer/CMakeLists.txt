# A user's project: it sets no flag, and knows nothing of CUDA.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

find_package(pskel REQUIRED)
pskel_add_executable(plate plate.cpp)

# An ordinary target gets the CPU.
add_executable(plate-on-cpu plate.cpp)
target_link_libraries(plate-on-cpu PRIVATE pskel::reproducible)
target_compile_options(plate-on-cpu PRIVATE -O2)
