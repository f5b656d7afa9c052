// A five-point kernel in the original PSkel's interface, beside the hand-written one.
#include <PSkel.h>

#include "bench/hand_run.hpp"
#include "bench/number_models.hpp"

namespace PSkel {

__parallel__ void stencilKernel(Array2D<float>& input, Array2D<float>& output,
                                Mask2D<float>& /*mask*/, float& alpha, size_t row, size_t column) {
  const float around = input(row, column - 1) + input(row, column + 1) + input(row - 1, column) +
                       input(row + 1, column);
  output(row, column) = input(row, column) + alpha * (around - 4 * input(row, column));
}

}  // namespace PSkel

namespace bench {
namespace {

// A type of this file's own, since pskel::classic changes how its kernels are compiled.
struct Model : Heat<float> {};

template <class Machine>
Result measure_classic(Machine machine, Workload full, const Settings& settings) {
  const int steps = full.steps;
  HandRun<Model, Machine> hand(machine, Wall::fixed,
                               scaled(full.extent, settings.scale, HandStep<Model>::radius));
  PSkel::Array2D<float> input(hand.grid.width(), hand.grid.height());
  PSkel::Array2D<float> output(hand.grid.width(), hand.grid.height());
  std::copy_n(hand.grid.data(), input.size(), &input(0, 0));
  output.hostMemCopy(input);

  PSkel::Stencil2D<PSkel::Array2D<float>, PSkel::Mask2D<float>, float> heat(
      input, output, PSkel::Mask2D<float>(0, 0, 1), Model{}.alpha);
  const auto run = [&](int count) {
    settings.on_gpu() ? heat.runIterativeGPU(count)
                      : heat.runIterativeCPU(count, settings.options.threads);
  };
  run(steps);
  std::copy_n(&output(0, 0), output.size(), hand.grid.data());
  const std::int64_t wrong = hand.wrong_cells_after(steps);

  // A classic run copies its grids to the GPU and back. A run of three steps tells how long that
  // takes.
  const double work = static_cast<double>(input.size()) * steps;
  std::vector<Job> jobs = hand.jobs(hand.some_of(steps));
  jobs.push_back({work, [&] { run(3 + steps); }});
  jobs.push_back({work, [&] { run(3); }});
  const std::vector<Rate> rates = measure_rates(jobs, settings.repeats);
  const Rate of_steps{1 / (1 / rates[2].median - 1 / rates[3].median), rates[2].spread};
  input.hostFree();
  output.hostFree();
  return {"",       size_of(hand.grid), steps,    "classic", 1,    "Gcell/s",
          of_steps, rates[0],           rates[1], {},        wrong};
}

}  // namespace

std::vector<Case> classic_cases() {
  return {{"classic", [](const Settings& settings) {
#ifdef __CUDACC__
             if (settings.on_gpu()) return measure_classic(OnGpu{}, gpu_plane, settings);
#endif
             return measure_classic(OnCpu{settings.options.threads}, {cpu_plane.extent, 16},
                                    settings);
           }}};
}

}  // namespace bench
