#include "pskel/skeletons/cellwise_job.hpp"

#include "containers/binding.hpp"
#include "engines/cellwise.hpp"
#include "pskel/runtime/device.hpp"
#include "pskel/runtime/error.hpp"
#include "runtime/stopwatch.hpp"
#include "runtime/text.hpp"
#include "skeletons/admission.hpp"

namespace pskel::detail {
namespace {

// `grid` is a map's output, or a fold's first input.
Report admit(const CellwiseJob& job, const CellwiseKernels& kernels, const Grid& grid) {
  check_options(job.options);
  std::size_t bytes = grid.storage().bytes();
  for (std::size_t number = 0; number < job.inputs.size(); ++number) {
    const Grid& input = *job.inputs[number];
    if (&input == &grid) continue;
    if (input.shape() != grid.shape()) check_same_shape(text("input ", number + 1), input, grid);
    bytes += input.storage().bytes();
  }
  return choose_device(job.options, {kernels.on_gpu != nullptr, job.is_wrapped_lambda, bytes});
}

Venue venue_for(const RunOptions& options, Device device, const Transfers& transfers) {
  const int threads = device == Device::sequential ? 1
                      : options.threads > 0        ? options.threads
                                                   : cpu_info().threads;
  return {device == Device::cuda ? Side::device : Side::host, threads, transfers.stream,
          options.flush_denormals};
}

Operands bring_inputs(const CellwiseJob& job, const Grid& grid, Side side, Transfers& transfers) {
  Operands operands{};
  operands.count = grid.shape().extent.volume();
  for (std::size_t number = 0; number < job.inputs.size(); ++number) {
    operands.inputs[number] = job.inputs[number]->bring(side, transfers);
  }
  return operands;
}

}  // namespace

Report run_map(const CellwiseJob& job, const CellwiseKernels& kernels, Grid& output, Point corner) {
  Report report = admit(job, kernels, output);
  const Point extent = output.shape().extent;
  if (extent.volume() == 0) return report;

  const ProfileRange range("pskel map");
  const Stopwatch stopwatch;
  Transfers transfers = transfers_for(job.options);
  const Venue venue = venue_for(job.options, report.device, transfers);
  const Binding functor(job.functor, job.copy_functor,
                        {venue.side, transfers, &output, job.checks_indices});
  Operands operands = bring_inputs(job, output, venue.side, transfers);
  operands.cells = {corner, corner + extent};

  // A cell may be written over its own input, but not over that of another cell.
  bool needs_spare = false;
  for (const Grid* input : job.inputs) needs_spare |= input != &output && input->overlaps(output);
  void* const spare = needs_spare ? output.spare(venue.side) : nullptr;
  void* const cells = output.overwrite(venue.side);
  operands.output = needs_spare ? spare : cells;

  map_cells(kernels, functor.functor(), operands, venue);
  if (venue.side == Side::device) wait_for(venue.stream);
  functor.throw_any_fault(venue.stream);
  if (needs_spare) output.adopt_spare(venue.side, transfers);
  output.settle(transfers);

  report.steps = report.fused_steps = 1;
  report.seconds = stopwatch.seconds();
  report.engine = "map";
  report.threads = venue.side == Side::host ? threads_for(operands.count, venue.threads) : 0;
  report.bytes_to_device = transfers.bytes_to_device;
  report.bytes_to_host = transfers.bytes_to_host;
  complete(report, operands.count);
  return report;
}

bool run_fold(const CellwiseJob& job, const FoldKernels& kernels, void* total) {
  Grid& first = *job.inputs.front();
  const Report choice = admit(job, kernels.of_cells, first);
  if (first.shape().extent.volume() == 0) return false;
  log_parts(LogLevel::debug, "reducing on ", to_string(choice.device),
            choice.note.empty() ? "" : ": ", choice.note);

  const ProfileRange range("pskel reduction");
  Transfers transfers = transfers_for(job.options);
  const Venue venue = venue_for(job.options, choice.device, transfers);
  const Binding functor(job.functor, job.copy_functor,
                        {venue.side, transfers, nullptr, job.checks_indices});
  const Operands operands = bring_inputs(job, first, venue.side, transfers);
  Allocation scratch = first.swap_scratch({});
  fold_cells(kernels, functor.functor(), operands, venue, scratch, total);
  first.swap_scratch(std::move(scratch));
  functor.throw_any_fault(venue.stream);
  return true;
}

void refuse_empty_grid(const char* reduction) {
  throw ShapeError(text("an empty grid has no ", reduction));
}

}  // namespace pskel::detail
