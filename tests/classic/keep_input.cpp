#define PSKEL_CLASSIC_KEEP_INPUT
#include "classic/methods.hpp"

using namespace PSkel;

TEST_SUITE_BEGIN("classic on the host");

TEST_CASE("PSKEL_CLASSIC_KEEP_INPUT alone still leaves the ring out") {
  test::check_planes<Stencil2D>(false, true);
}

TEST_CASE("with a share of 0, the partitioned methods need no GPU") {
  using Grid = Array<unsigned>;
  const auto result_of = [](const auto& run) {
    const Grid output(40);
    run(Stencil<Grid, Mask<int>, test::Extras<Grid>>(40, output, {}, {1, 3, 40}));
    return test::cells_in(output);
  };
  const vector expected = result_of([](auto stencil) { stencil.runIterativeSequential(3); });
  CHECK(result_of([](auto stencil) { stencil.runIterativePartition(3, 0); }) == expected);
  CHECK(result_of([](auto stencil) { stencil.runIterativePartition2(3, 0); }) == expected);
  CHECK(result_of([](auto stencil) { stencil.runIterativeAutoPartitioned(3, 0); }) == expected);
}

TEST_CASE("in a file that nvcc did not compile, each method for the GPU throws, and says why") {
  const Array<unsigned> input(9);
  const Array<unsigned> output(9);
  Stencil<Array<unsigned>, Mask<int>, test::Extras<Array<unsigned>>> stencil(input, output, {}, {});
  input(0) = 1;
  const std::string why = pskel::gpus().empty() ? pskel::why_no_gpu() : "not compiled as CUDA";
  CHECK_REFUSED(pskel::DeviceError, why.c_str(), stencil.runGPU());
  CHECK_REFUSED(pskel::DeviceError, why.c_str(), stencil.runAutoGPU());
  CHECK_REFUSED(pskel::DeviceError, why.c_str(), stencil.runIterativeGPU(0));
  CHECK_REFUSED(pskel::DeviceError, why.c_str(), stencil.runTilingGPU(1, 1, 1));
  CHECK_REFUSED(pskel::DeviceError, why.c_str(), stencil.runIterativePartition(2, 0.01));
  CHECK(output(0) == 0);

  CHECK_REFUSED(pskel::Error, "1024 threads at most, not 6400 x 1", stencil.runGPU(6400));
  CHECK_REFUSED(pskel::Error, "from 0 to 1, not 1.5", stencil.runIterativePartition(2, 1.5));
  CHECK_REFUSED(pskel::Error, "cannot be negative", stencil.runIterativeSequential(-1));
  CHECK_REFUSED(pskel::Error, "threads must be from 1", stencil.runCPU(-1));
}
