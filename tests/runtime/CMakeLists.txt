# These change the limits and fork, so they have a program of their own.
add_executable(pskel-tests-machine limits.cpp fork.cpp)
target_link_libraries(pskel-tests-machine PRIVATE pskel-test-support)
pskel_compile_together(pskel-tests-machine)
pskel_enable_warnings(pskel-tests-machine)
add_suite(pskel-tests-machine limits)
add_suite(pskel-tests-machine fork host cuda)
