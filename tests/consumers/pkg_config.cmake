# One command of the compiler, with the flags from pkg-config.
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)
skip_without(pkg-config)

install_and_move()
set(ENV{PKG_CONFIG_PATH} ${WORK}/moved/${LIBDIR}/pkgconfig)
set(compile "${COMPILER} ${FLAGS} -O2")
run(pkg-config --atleast-version=1.0.0 pskel)
run(sh -c "${compile} project/plate.cpp $(pkg-config --cflags --libs pskel) -o plate")
run(sh -c "${compile} project/old_program.cpp $(pkg-config --cflags --libs pskel-classic) -o old")
check_example(plate)
check_old_program(old)
file(REMOVE_RECURSE ${WORK})
