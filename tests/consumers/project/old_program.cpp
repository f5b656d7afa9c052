// A program with the habits of those written for the original PSkel. It frees nothing.
#define PSKEL_CUDA
#define PSKEL_OMP 1
#define PSKEL_TBB
#define PSKEL_LOGMODE 1
#define TIME

#include "PSkel.h"
#include "PSkelArgs.h"
#include "PSkelArray.h"
#include "PSkelDefs.h"
#include "PSkelMap.h"
#include "PSkelMask.h"
#include "PSkelStencil.h"
#include "hr_time.h"
#include "hr_time.h"  // NOLINT(readability-duplicate-include): programs do.
#include "include/PSkel.h"
#include "include/hr_time.h"

using namespace std;
using namespace PSkel;

struct Cloud {
  Array2D<float> wind;
};

struct Arguments {
  Cloud cloud;
  Args<float> gain;
};

void fatal(const char* message) {
  fprintf(stderr, "%s\n", message);
  exit(1);
}

int main(int argc, char** argv) {
  Arguments arguments{{}, Args<float>(1)};
  arguments.gain(0) = sqrt(4.0F);
  new (&arguments.cloud.wind) Array2D<float>(5, 4);
  arguments.cloud.wind(2, 3) = 1;
  arguments.cloud.wind.deviceAlloc();
  arguments.cloud.wind.copyToDevice();

  Array2D<float> input(5, 4);
  Array2D<float> output(5, 4);
  Mask2D<float> mask(4, 0);
  mask.set(0, 0, -1);
  input(2, 0) = 3;
  Stencil2D<Array2D<float>, Mask2D<float>, Arguments> stencil(input, output, mask, arguments);

  hr_timer_t timer;
  hrt_start(&timer);
  if (argc > 1 && strcmp(argv[1], "gpu") == 0) {
    stencil.runIterativeGPU(3);
#ifdef __CUDACC__
    gpuErrchk(cudaDeviceSynchronize());
#endif
  } else {
    stencil.runIterativeCPU(3, omp_get_max_threads());
  }
  hrt_stop(&timer);
  const double seconds = hrt_elapsed_time(&timer);
  if (seconds <= 0 || seconds > static_cast<double>(time(nullptr))) fatal("the timer is wrong");

  try {
    gpuErrchk(2);
    fatal("a failure was missed");
  } catch (const runtime_error&) {
    cout << "result " << max(output(2, 3), 0.0F) << '\n';
  }
}

namespace PSkel {

__parallel__ void stencilKernel(Array2D<float>& input, Array2D<float>& output, Mask2D<float>& mask,
                                Arguments& arguments, size_t row, size_t column) {
  output(row, column) =
      arguments.gain(0) * mask.get(0, input, row, column) + arguments.cloud.wind(row, column);
}

}  // namespace PSkel
