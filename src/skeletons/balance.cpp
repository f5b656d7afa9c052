#include "skeletons/balance.hpp"

#include <algorithm>

#include "engines/cuda/tuning.hpp"
#include "runtime/stopwatch.hpp"
#include "runtime/text.hpp"
#include "skeletons/admission.hpp"
#include "skeletons/memo.hpp"
#include "skeletons/part.hpp"

namespace pskel::detail {
namespace {

constexpr Index sample_cells = 1 << 25;
constexpr std::int64_t most_sample_steps = 64;
constexpr double long_enough_seconds = 0.02;

// What sharing costs. These are set high, since a split that loses is worse than one that is
// missed.
constexpr double halo_factor = 1.2;
constexpr double trade_seconds_a_step = 10e-6;
constexpr double copy_bytes_a_second = 2e9;  // Into the CPU's part and back, through fresh pages.

// It takes more and more steps of the sample, so that a heavy functor is not timed for long.
double seconds_a_step(const Job& job, Device device, Transfers& transfers) {
  const Domain& domain = job.domain;
  const int axis = slab_axis(domain);
  const Index slices = std::clamp<Index>(sample_cells / domain.extent.with(axis, 1).volume(), 1,
                                         domain.extent[axis]);
  const Index reach = larger<Index>(domain.reach[axis] * domain.stages, 1);
  const std::int64_t most =
      smaller(job.steps, std::clamp<Index>(slices / (4 * reach), 1, most_sample_steps));
  Part part(job, device, domain.whole().with(axis, 0, slices), most, transfers);

  double seconds = 0;
  std::int64_t steps = 0;
  for (std::int64_t next = 1; steps < most && (next <= 4 || seconds < long_enough_seconds);
       next *= 4) {
    steps = smaller(next, most);
    for (int turn = 0; turn < 2; ++turn) {  // The first touches the pages, and loads the kernels.
      part.start(nullptr, part.release_memory());
      load_part(job, part, transfers);
      wait_for(transfers.stream);
      const Stopwatch stopwatch;
      part.advance(steps);
      part.deliver();
      seconds = stopwatch.seconds();
    }
  }
  return seconds / static_cast<double>(steps * slices) * static_cast<double>(domain.extent[axis]);
}

}  // namespace

double best_gpu_share(StepSeconds seconds, std::int64_t steps, double grid_bytes) {
  const double share = seconds.on_cpu / (seconds.on_cpu + seconds.on_gpu);
  const double shared = share * seconds.on_gpu * halo_factor + trade_seconds_a_step +
                        2 * grid_bytes / copy_bytes_a_second / static_cast<double>(steps);
  if (shared < smaller(seconds.on_gpu, seconds.on_cpu)) return share;
  return seconds.on_gpu <= seconds.on_cpu ? 1 : 0;
}

double measured_gpu_share(const Job& job, Transfers& transfers) {
  Placement whole(job, Device::cuda, job.domain, transfers);
  whole.make_fit(gpu_bytes_of(job));
  StepSeconds seconds =
      Memo<StepSeconds>(whole.key(), job.steps, job.options.threads).recall_or([&] {
        return StepSeconds{seconds_a_step(job, Device::cuda, transfers),
                           seconds_a_step(job, Device::openmp, transfers)};
      });

  const double bytes = static_cast<double>(job.domain.extent.volume()) *
                       static_cast<double>(whole.problem().bytes_in_turns());
  if (whole.is_streamed()) {
    const auto visits = static_cast<double>(count_passes(whole.plan(job.steps)));
    const double copies =
        visits * bytes / (gpu_tuning::bus_bytes_a_cycle * gpu_tuning::cycles_a_second);
    seconds.on_gpu = larger(seconds.on_gpu, copies / static_cast<double>(job.steps));
  }
  log_parts(LogLevel::debug, "a step takes ", seconds.on_gpu, " s on the GPU, and ", seconds.on_cpu,
            " s on the CPU");
  return best_gpu_share(seconds, job.steps, bytes / 2);
}

}  // namespace pskel::detail
