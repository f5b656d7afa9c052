# find_package, on an install that has been moved.
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

install_and_move()
configure(project -DCMAKE_PREFIX_PATH=${WORK}/moved)
run(${CMAKE_COMMAND} --build build)
check_example(build/plate)
check_example(build/plate-on-cpu)
check_old_program(build/old-program)
check_old_program(build/old-program-on-cpu)
if("$ENV{PSKEL_REQUIRE_GPU}")
  check_old_program(build/old-program gpu)
endif()
file(REMOVE_RECURSE ${WORK})
