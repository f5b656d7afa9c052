// Stops a CUDA compiler that cannot build pskel's kernels, with one sentence that says why.
#pragma once

#ifdef __NVCC__

#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1204
#error "pskel: this nvcc is too old: use 12.4 or later, or compile for the CPU alone with g++"

// The kernels' __grid_constant__ parameters came with sm_70, and nvcc 12 takes sm_52 unless told.
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#error "pskel: give nvcc -arch=sm_75 or later (in CMake, CMAKE_CUDA_ARCHITECTURES=75 or later)"

// The library's flags name the CUDA that built it. Its structs differ between major versions.
#elif defined(PSKEL_CUDA_MAJOR) && PSKEL_CUDA_MAJOR != __CUDACC_VER_MAJOR__
#error "pskel: use an nvcc of the major version in -DPSKEL_CUDA_MAJOR, or build pskel with this one"
#endif

#endif
