# A CMake, a compiler or an nvcc that is too old is named, with its version and the least.
include(${CMAKE_CURRENT_LIST_DIR}/mocks.cmake)
skip_without(make)

mock_nvcc(12.3)
set(why "nvcc is version 12.3, and pskel needs 12.4")
expect(SUCCESS "for the CPU alone, since [^ ]*${why}" ${with_mocks} ${configure_pskel})
expect(FAILURE "PSKEL_CUDA is on, but [^ ]*${why}" ${with_mocks} ${configure_pskel} -DPSKEL_CUDA=ON)

mock(old-compiler
  "exec '${COMPILER}' -w -U__GNUC__ -D__GNUC__=11 -U__clang_major__ -D__clang_major__=11 \"$@\"")
expect(FAILURE "of version 11[.0-9]*, is too old: pskel needs GCC 12 or Clang 19"
  ${configure_pskel} -DCMAKE_CXX_COMPILER=${WORK}/mocks/old-compiler)

mock(cmake "echo 'cmake version 3.22.1'")
expect(FAILURE "CMake 3.22.1 is too old: pskel needs CMake 3.25"
  ${with_mocks} make -C ${ROOT} configure BUILD=${WORK}/build)
file(REMOVE_RECURSE ${WORK})
