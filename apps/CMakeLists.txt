find_package(CLI11 2.1 REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# CLI11 is slow to compile, so it is compiled once, and not by nvcc.
add_library(pskel-app-support STATIC support/command_line.cpp support/columns.cpp support/values.cpp)
target_include_directories(pskel-app-support PUBLIC . PRIVATE ../src)
target_compile_definitions(pskel-app-support PRIVATE PSKEL_VERSION="${PROJECT_VERSION}")
target_link_libraries(pskel-app-support PUBLIC pskel::pskel PRIVATE CLI11::CLI11)
pskel_enable_warnings(pskel-app-support)

add_subdirectory(life)

function(add_app name)
  pskel_add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE pskel-app-support)
  pskel_enable_warnings(${name})
endfunction()

add_app(pskel-heat heat.cpp)
add_app(pskel-hotspot hotspot.cpp)
add_app(pskel-info info.cpp)
add_app(pskel-bench bench/heat_cases.cpp bench/weight_cases.cpp bench/model_cases.cpp
  bench/line_and_volume_cases.cpp bench/solver_cases.cpp bench/fdtd_cases.cpp
  bench/scale_cases.cpp)
target_sources(pskel-bench PRIVATE bench/main.cpp bench/measure.cpp bench/table.cpp
  bench/transfers.cpp bench/files.cpp)

if(PSKEL_HAS_MPI)
  add_executable(pskel-bench-ranks bench/ranks.cpp bench/measure.cpp)
  target_link_libraries(pskel-bench-ranks PRIVATE pskel-app-support pskel::mpi)
  pskel_enable_warnings(pskel-bench-ranks)
endif()
