# An install that was built with CUDA, on a machine whose CUDA is not as it was.
include(${CMAKE_CURRENT_LIST_DIR}/mocks.cmake)
if(NOT HAS_CUDA)
  skip("pskel was built without CUDA")
endif()
install_and_move()
set(configure_consumer ${CMAKE_COMMAND} --fresh -S project -B build -DCMAKE_CXX_COMPILER=${COMPILER}
  -DCMAKE_PREFIX_PATH=${WORK}/moved)

# nvidia-smi lists a card, but CUDA sees none.
mock(nvidia-smi "echo 8.0")
expect(SUCCESS "Generating done"
  ${with_mocks} CUDA_VISIBLE_DEVICES=-1 CUDACXX=${NVCC} ${configure_consumer})
expect(SUCCESS "CMAKE_CUDA_ARCHITECTURES:STRING=80 " ${CMAKE_COMMAND} -N -LA build)

cmake_path(GET NVCC PARENT_PATH toolkit_programs)
set(with_mock_nvcc ${CMAKE_COMMAND} -E env PATH=${toolkit_programs}:$ENV{PATH}
  CUDACXX=${WORK}/mocks/nvcc)
# Only the compiler is old. Newer CMakes would take the toolkit's version from it too.
mock_nvcc(12.2)
expect(SUCCESS "plate gets the CPU alone, since [^ ]*nvcc is version 12.2"
  ${with_mock_nvcc} ${configure_consumer} -DCUDAToolkit_NVCC_EXECUTABLE=${NVCC})

math(EXPR other "${CUDA_MAJOR} + 1")
mock_nvcc(${other}.0)
expect(FAILURE "built with CUDA ${CUDA_MAJOR}, but this project has CUDA ${other}.0"
  ${with_mock_nvcc} ${configure_consumer})

# With this flag, the headers refuse another nvcc.
expect(SUCCESS "Cflags: .* -DPSKEL_CUDA_MAJOR=${CUDA_MAJOR} "
  ${CMAKE_COMMAND} -E cat moved/${LIBDIR}/pkgconfig/pskel.pc)
file(REMOVE_RECURSE ${WORK})
