// The macros that let one source serve both the host compiler and nvcc.
#pragma once

/// Marks a functor's members, and whatever they call, as code for both the CPU and the GPU.
#ifdef __CUDACC__
#define PSKEL_FN __host__ __device__
#else
#define PSKEL_FN
#endif

// The engines are only fast when every layer between the loop and the functor is inlined.
#define PSKEL_INLINE PSKEL_FN inline __attribute__((always_inline))

// Templates that hold kernels compile to different code under nvcc and with pskel::reproducible.
// An inline namespace of this name keeps the linker from taking one kind for another.
#if defined(__CUDACC__) && defined(PSKEL_REPRODUCIBLE)
#define PSKEL_BUILD cuda_reproducible_build
#elif defined(__CUDACC__)
#define PSKEL_BUILD cuda_build
#elif defined(PSKEL_REPRODUCIBLE)
#define PSKEL_BUILD host_reproducible_build
#else
#define PSKEL_BUILD host_build
#endif
