# The original PSkel's interface. The files that run no kernel on the GPU need no nvcc.
add_test_program(pskel-tests-classic runs.cpp kernels.cpp refusals.cpp version_2015.cpp)
target_sources(pskel-tests-classic PRIVATE containers.cpp masks.cpp all_cells.cpp keep_input.cpp
  local_arrays.cpp)
# The vectoriser must be on, whatever the kind of build.
set_source_files_properties(local_arrays.cpp PROPERTIES COMPILE_OPTIONS -O2)
target_link_libraries(pskel-tests-classic PRIVATE pskel::classic)

add_suite(pskel-tests-classic "classic containers" host cuda)
add_suite(pskel-tests-classic "classic runs" sequential openmp cuda)
add_suite(pskel-tests-classic "classic refusals" sequential openmp cuda)
add_suite(pskel-tests-classic "classic on the host" sequential openmp)
add_suite(pskel-tests-classic "classic beyond" cuda)
add_sanitized_suites(pskel-tests-classic "classic runs,classic containers")
