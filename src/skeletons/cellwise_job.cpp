#include "pskel/skeletons/cellwise_job.hpp"

#include "containers/binding.hpp"
#include "engines/cellwise.hpp"
#include "pskel/runtime/device.hpp"
#include "pskel/runtime/error.hpp"
#include "runtime/stopwatch.hpp"
#include "runtime/text.hpp"
#include "skeletons/admission.hpp"
#include "skeletons/share.hpp"

namespace pskel::detail {
namespace {

// `model` is a map's output, or a fold's first input.
Report admit(const CellwiseJob& job, const CellwiseKernels& kernels, const Operand& model) {
  check_options(job.options);
  GpuBytes bytes{};
  count_in(bytes, *model.grid);
  for (std::size_t number = 0; number < job.inputs.size(); ++number) {
    const Operand& input = job.inputs[number];
    check_alike("input", number + 1, input, model);
    if (input.grid != model.grid) count_in(bytes, *input.grid);
  }
  return choose_one_device(job.options, {kernels.on_gpu != nullptr, job.handicaps}, bytes);
}

Venue venue_for(const RunOptions& options, Device device, const Transfers& transfers) {
  const int threads = device == Device::sequential ? 1
                      : options.threads > 0        ? options.threads
                                                   : cpu_info().threads;
  return {device == Device::cuda ? Side::device : Side::host, threads, transfers.stream,
          options.flush_denormals};
}

Operands bring_inputs(const CellwiseJob& job, Side side, Transfers& transfers) {
  Operands operands{};
  for (std::size_t number = 0; number < job.inputs.size(); ++number) {
    operands.inputs[number] = job.inputs[number].grid->bring(side, transfers);
  }
  return operands;
}

// Maps the first and the last position into scratch memory. So a table that is too small for the
// grid is found before a cell changes.
void rehearse_corners(const CellwiseKernels& kernels, const Binding& functor, const Box& cells,
                      const Venue& venue, Grid& output) {
  Allocation scratch = output.swap_scratch({});
  const std::size_t bytes = output.storage().cell_bytes();
  if (scratch.bytes() < bytes || scratch.space() != space_of(venue.side)) {
    scratch = Allocation(space_of(venue.side), bytes);
  }
  constexpr Point one{1, 1, 1};
  for (const Point corner : {cells.begin, cells.end - one}) {
    map_cells(kernels, functor.functor(), {{}, scratch.data(), 1, {corner, corner + one}}, venue);
  }
  if (venue.side == Side::device) wait_for(venue.stream);
  output.swap_scratch(std::move(scratch));
  functor.throw_any_fault();
}

void map_own_cells(const CellwiseJob& job, const CellwiseKernels& kernels, Grid& output,
                   const Box& cells, Report& report) {
  Transfers transfers = transfers_for(job.options);
  const Venue venue = venue_for(job.options, report.device, transfers);
  const Binding functor(job.functor, job.copy_functor, {venue.side, transfers, &output});
  Operands operands = bring_inputs(job, venue.side, transfers);
  operands.count = cells.size().volume();
  operands.cells = cells;
  const Grid::Writing writing(output);
  if (job.inputs.empty() && (job.may_hold_tables || venue.side == Side::host)) {
    rehearse_corners(kernels, functor, cells, venue, output);
  }

  // A cell may be written over its own input, but not over that of another cell.
  bool needs_spare = false;
  for (const Operand& input : job.inputs) {
    needs_spare |= input.grid.get() != &output && input.grid->overlaps(output);
  }
  void* const spare = needs_spare ? output.spare(venue.side) : nullptr;
  void* const target = output.overwrite(venue.side);
  operands.output = needs_spare ? spare : target;

  map_cells(kernels, functor.functor(), operands, venue);
  if (venue.side == Side::device) wait_for(venue.stream);
  functor.throw_any_fault();
  if (needs_spare) output.adopt_spare(venue.side, transfers);
  output.settle(transfers);

  report.threads = venue.side == Side::host ? threads_for(operands.count, venue.threads) : 0;
  report.bytes_to_device = transfers.bytes_to_device;
  report.bytes_to_host = transfers.bytes_to_host;
}

void fold_all_cells(const CellwiseJob& job, const FoldKernels& kernels, Device device,
                    bool is_commutative, void* total) {
  const Operand& model = job.inputs.front();
  Transfers transfers = transfers_for(job.options);
  const Venue venue = venue_for(job.options, device, transfers);
  const Binding functor(job.functor, job.copy_functor, {venue.side, transfers, nullptr});
  const Operands all = bring_inputs(job, venue.side, transfers);
  Allocation scratch = model.grid->swap_scratch({});

  const auto fold_stretch = [&](Index first, Index count, void* stretch_total) {
    Operands stretch{{}, nullptr, count, {}};
    for (std::size_t number = 0; number < job.inputs.size(); ++number) {
      stretch.inputs[number] = static_cast<const std::byte*>(all.inputs[number]) +
                               first * job.inputs[number].grid->storage().cell_bytes();
    }
    fold_cells(kernels, functor.functor(), stretch, venue, scratch, stretch_total);
    functor.throw_any_fault();
  };
  if (model.share) {
    model.share->fold(kernels, job.functor, is_commutative, fold_stretch, total);
  } else {
    fold_stretch(0, model.grid->shape().extent.volume(), total);
  }
  model.grid->swap_scratch(std::move(scratch));
}

}  // namespace

Report run_map(const CellwiseJob& job, const CellwiseKernels& kernels, const Operand& output) {
  const ProfileRange range("pskel map");
  const Point extent = shape_of(output).extent;
  Report report;
  together(output, [&] {
    report = admit(job, kernels, output);
    if (extent.volume() == 0) return;
    const Stopwatch stopwatch;
    const Box cells = output.share ? output.share->owned : Box{{}, extent};
    if (!cells.empty()) map_own_cells(job, kernels, *output.grid, cells, report);
    report.steps = report.fused_steps = 1;
    report.seconds = stopwatch.seconds();
    report.engine = "map";
  });
  complete(report, extent.volume());
  return report;
}

bool run_fold(const CellwiseJob& job, const FoldKernels& kernels, bool is_commutative,
              void* total) {
  const ProfileRange range("pskel reduction");
  const Operand& model = job.inputs.front();
  const bool has_cells = shape_of(model).extent.volume() > 0;
  together(model, [&] {
    const Report choice = admit(job, kernels.of_cells, model);
    log_parts(LogLevel::info, "reducing on ", to_string(choice.device),
              choice.note.empty() ? "" : ": ", choice.note);
    if (has_cells) fold_all_cells(job, kernels, choice.device, is_commutative, total);
  });
  return has_cells;
}

void refuse_empty_grid(const char* reduction) {
  throw ShapeError(text("an empty grid has no ", reduction));
}

}  // namespace pskel::detail
