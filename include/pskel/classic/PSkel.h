// The interface of the original PSkel, on pskel's runtime. Link pskel::classic; see
// docs/classic.md.
#pragma once

// Programs written for the original rely on all of these, and on `std` being open.
// NOLINTBEGIN(modernize-deprecated-headers,google-build-using-namespace)
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <iostream>
#include <new>

#include "pskel/classic/adapter/containers.hpp"
#include "pskel/classic/adapter/masks.hpp"
#include "pskel/classic/adapter/stencils.hpp"
#include "pskel/runtime/check.hpp"
#include "pskel/runtime/toolkit.hpp"

using namespace std;
// NOLINTEND(modernize-deprecated-headers,google-build-using-namespace)

/// Marks a kernel, and whatever it calls, as code for both the CPU and the GPU.
// NOLINTBEGIN(bugprone-reserved-identifier)
#if defined(__clang__) && !defined(__NVCC__)
// The checks of its indices make a kernel look too large to inline, though they then fold away.
#define __parallel__ PSKEL_FN __attribute__((always_inline))
#else
#define __parallel__ PSKEL_FN
#endif
// NOLINTEND(bugprone-reserved-identifier)

/// Throws a pskel::CudaError if a CUDA call fails.
#define gpuErrchk(call) ::pskel::check((call), #call)
