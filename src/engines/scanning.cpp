#include "engines/scanning.hpp"

#include <array>
#include <numeric>

#include "engines/openmp/team.hpp"
#include "engines/openmp/transpose.hpp"
#include "pskel/engines/cuda/tuning.hpp"
#include "pskel/engines/openmp/tuning.hpp"
#include "pskel/runtime/check.hpp"
#include "pskel/runtime/launch.hpp"
#include "runtime/cuda_api.hpp"

namespace pskel::detail {
namespace {

std::byte* cell_at(const void* cells, Index offset, std::size_t cell_bytes) {
  return static_cast<std::byte*>(const_cast<void*>(cells)) +
         offset * static_cast<Index>(cell_bytes);
}

// One thread's work on one job, for up to `lanes` lines at a time. Along x, the lines stay turned
// from one job to the next: it reads them at `turned_input`, or leaves them at `turned_output`.
class Scanner {
 public:
  Scanner(const ScanJob& job, Index lanes, const void* turned_input, void* turned_output)
      : job_(job),
        scan_(job.scan),
        carries_(Space::host, lanes * job.kernels.carry_bytes),
        turned_input_(turned_input),
        turned_output_(turned_output) {
    if (scan_.stride > 1) return;
    const Index cells = lanes * scan_tile_columns;
    for (const std::size_t bytes : job.input_bytes) tiles_.emplace_back(Space::host, cells * bytes);
    tiles_.emplace_back(Space::host, cells * job.kernels.result_bytes);
  }

  void take(Index first_line, Index lanes) const {
    const Index sound =
        scan_.stride > 1 ? take_across(first_line, lanes) : take_along_x(first_line, lanes);
    if (sound == lanes) return;
#pragma omp critical(pskel_scan_failure)
    *scan_.first_failure = smaller<unsigned long long>(*scan_.first_failure, first_line + sound);
  }

 private:
  Bundle blank_bundle(Index lanes, Index done, Index steps, Index stride) const {
    const Index sign = scan_.direction == Direction::forward ? 1 : -1;
    return {
        {},        nullptr,        lanes, steps, sign * stride, scan_.rows, scan_.position(done),
        done == 0, carries_.data()};
  }

  Index take_across(Index first_line, Index lanes) const {
    Bundle bundle = blank_bundle(lanes, 0, scan_.length, scan_.stride);
    const Index first = scan_.first_cell(first_line) + bundle.first_row * scan_.stride;
    for (std::size_t n = 0; n < job_.input_bytes.size(); ++n)
      bundle.inputs[n] = cell_at(scan_.inputs[n], first, job_.input_bytes[n]);
    bundle.output = cell_at(scan_.output, first, job_.kernels.result_bytes);
    return job_.kernels.on_cpu(job_.functor, bundle);
  }

  // These lines do not lie side by side, so each tile of them is turned, and then turned back.
  Index take_along_x(Index first_line, Index lanes) const {
    const std::size_t result_bytes = job_.kernels.result_bytes;
    Index sound = lanes;
    for (Index done = 0; done < scan_.length; done += scan_tile_columns) {
      const Index columns = smaller(scan_tile_columns, scan_.length - done);
      Bundle bundle = blank_bundle(lanes, done, columns, lanes);
      const Index left = smaller(bundle.first_row, scan_.position(done + columns - 1));
      const Index in_grid = scan_.first_cell(first_line) + left;
      const Index in_tile = (bundle.first_row - left) * lanes;
      for (std::size_t n = 0; n < job_.input_bytes.size(); ++n) {
        const std::size_t bytes = job_.input_bytes[n];
        const void* const tile = turned_input_ != nullptr
                                     ? cell_at(turned_input_, left * lanes, bytes)
                                     : tiles_[n].data();
        bundle.inputs[n] = cell_at(tile, in_tile, bytes);
        if (turned_input_ != nullptr) continue;
        transpose(tiles_[n].data(), lanes, cell_at(scan_.inputs[n], in_grid, bytes), scan_.length,
                  lanes, columns, bytes);
      }
      void* const results = turned_output_ != nullptr
                                ? cell_at(turned_output_, left * lanes, result_bytes)
                                : tiles_.back().data();
      bundle.output = cell_at(results, in_tile, result_bytes);
      sound = job_.kernels.on_cpu(job_.functor, bundle);
      if (turned_output_ != nullptr) continue;
      transpose(cell_at(scan_.output, in_grid, result_bytes), scan_.length, results, lanes, columns,
                lanes, result_bytes);
    }
    return sound;
  }

  const ScanJob& job_;
  const Scan& scan_;
  Allocation carries_;
  const void* turned_input_;
  void* turned_output_;
  std::vector<Allocation> tiles_;  // One for each input, and then the output's.
};

void scan_on_cpu(std::span<const ScanJob> jobs, const Venue& venue) {
  const Scan& scan = jobs.front().scan;
  const int threads = threads_for(scan.lines * scan.length, venue.threads);

  // A bundle stays within one sheet of lines that lie side by side.
  const Index sheet = scan.stride > 1 ? scan.stride : scan.lines;
  const Index sheets = scan.lines / sheet;
  const Index pieces =
      align_up(div_up(sheet, most_scan_lanes), Index{threads} / std::gcd<Index>(threads, sheets));
  const Index lanes =
      smaller(sheet, scan.stride > 1 ? align_up(div_up(sheet, pieces), least_scan_lanes)
                                     : least_scan_lanes);
  const Index bundles = div_up(sheet, lanes);

  in_team(static_cast<int>(smaller<Index>(threads, sheets * bundles)), venue.flushes_denormals,
          [&] {
            const bool stays_turned = scan.stride == 1 && jobs.size() > 1;
            const Allocation turned(
                Space::host,
                stays_turned ? lanes * scan.length * jobs.front().kernels.result_bytes : 0);
            void* const between = stays_turned ? turned.data() : nullptr;
            std::vector<Scanner> scanners;
            scanners.reserve(jobs.size());
            scanners.emplace_back(jobs.front(), lanes, nullptr, between);
            if (jobs.size() > 1) scanners.emplace_back(jobs.back(), lanes, between, nullptr);
            for_own_share(sheets * bundles, [&](Index number) {
              const Index first = number % bundles * lanes;
              for (const Scanner& scanner : scanners)
                scanner.take(number / bundles * sheet + first, smaller(lanes, sheet - first));
            });
          });
}

}  // namespace

void scan_lines(std::span<const ScanJob> jobs, const Venue& venue) {
  if (venue.side == Side::host) return scan_on_cpu(jobs, venue);
  for (const ScanJob& job : jobs) {
    Scan scan = job.scan;
    std::array<void*, 2> arguments{const_cast<void*>(job.functor), &scan};
    check(cuda_api::launch({job.kernels.on_gpu,
                            static_cast<unsigned>(div_up(scan.lines, Index{warp_lanes})),
                            {job.kernels.gpu_threads, 1, 1},
                            0,
                            venue.stream},
                           arguments.data()),
          "launching a scan");
  }
}

}  // namespace pskel::detail
