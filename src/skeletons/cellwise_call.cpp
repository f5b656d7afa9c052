#include "pskel/skeletons/cellwise_call.hpp"

#include "containers/binding.hpp"
#include "containers/layout_lock.hpp"
#include "engines/cellwise.hpp"
#include "execution/share.hpp"
#include "pskel/runtime/error.hpp"
#include "runtime/stopwatch.hpp"
#include "runtime/text.hpp"
#include "skeletons/checks.hpp"

namespace pskel::detail {
namespace {

// `model` is a map's output, or a fold's first input.
DeviceChoice admit_cells(const CellwiseCall& call, const CellwiseKernels& kernels,
                         const Operand& model) {
  check_options(call.options);
  GpuBytes bytes;
  bytes.add(*model.grid);
  for (std::size_t number = 0; number < call.inputs.size(); ++number) {
    const Operand& input = call.inputs[number];
    check_alike("input", number + 1, input, model);
    if (input.grid != model.grid) bytes.add(*input.grid);
  }
  return choose_one_device(call.options, kernels.on_gpu != nullptr, call.handicaps, bytes);
}

Venue venue_for(const RunOptions& options, Device device, const Transfers& transfers) {
  return {device == Device::cuda ? Side::device : Side::host, threads_on(device, options),
          transfers.stream, options.flush_denormals};
}

// A run may have left a grid's rows split. They stay so, unless `output` is that grid.
Operands bring_inputs(const CellwiseCall& call, const Grid* output, Venue& venue,
                      Transfers& transfers) {
  Operands operands{};
  for (std::size_t number = 0; number < call.inputs.size(); ++number) {
    const Operand& input = call.inputs[number];
    Grid* const grid = input.grid.get();
    if (!grid->is_split(venue.side) || grid == output || input.share) {
      operands.inputs[number] = grid->bring(venue.side, transfers);
      continue;
    }
    grid->provide(venue.side);  // It refuses another GPU.
    operands.inputs[number] = grid->storage().cells(venue.side);
    if (venue.side == Side::host) {
      venue.split_inputs.push_back(
          {number, grid->storage().cell_bytes(), std::bind_front(&Grid::fetch_stretch, grid)});
    }
  }
  return operands;
}

// Tells a GPU's kernel which inputs are split. They stay so for as long as the result lives.
std::shared_lock<std::shared_mutex> hold_split_inputs(const CellwiseCall& call, const Venue& venue,
                                                      Operands& operands) {
  std::shared_lock lock(gpu_layout_mutex(), std::defer_lock);
  for (std::size_t number = 0; venue.side == Side::device && number < call.inputs.size();
       ++number) {
    const Grid& grid = *call.inputs[number].grid;
    if (grid.is_split(Side::device) && !lock.owns_lock()) lock.lock();
    if (!grid.is_split(Side::device)) continue;
    operands.split_inputs |= 1U << number;
    operands.width = static_cast<int>(grid.shape().extent.x);
  }
  return lock;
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

void map_own_cells(const CellwiseCall& call, const CellwiseKernels& kernels, Grid& output,
                   const Box& cells, Report& report) {
  Transfers transfers = transfers_for(call.options);
  Venue venue = venue_for(call.options, report.device, transfers);
  const Binding functor(call.functor, call.copy_functor, {venue.side, transfers, &output});
  Operands operands = bring_inputs(call, &output, venue, transfers);
  operands.count = cells.size().volume();
  operands.cells = cells;
  const Grid::Writing writing(output);
  if (call.inputs.empty() && (call.may_hold_tables || venue.side == Side::host)) {
    rehearse_corners(kernels, functor, cells, venue, output);
  }

  // A cell may be written over its own input, but not over that of another cell.
  bool needs_spare = false;
  for (const Operand& input : call.inputs) {
    needs_spare |= input.grid.get() != &output && input.grid->overlaps(output);
  }
  void* const spare = needs_spare ? output.spare(venue.side) : nullptr;
  void* const target = output.overwrite(venue.side);
  operands.output = needs_spare ? spare : target;

  {
    const auto lock = hold_split_inputs(call, venue, operands);
    map_cells(kernels, functor.functor(), operands, venue);
    if (venue.side == Side::device) wait_for(venue.stream);
  }
  functor.throw_any_fault();
  if (needs_spare) output.adopt_spare(venue.side, transfers);
  output.settle(transfers);

  report.threads = venue.side == Side::host ? threads_for(operands.count, venue.threads) : 0;
  report.bytes_to_device = transfers.bytes_to_device;
  report.bytes_to_host = transfers.bytes_to_host;
}

void fold_all_cells(const CellwiseCall& call, const FoldKernels& kernels, Device device,
                    bool is_commutative, void* total) {
  const Operand& model = call.inputs.front();
  Transfers transfers = transfers_for(call.options);
  Venue venue = venue_for(call.options, device, transfers);
  const Binding functor(call.functor, call.copy_functor, {venue.side, transfers, nullptr});
  const Operands all = bring_inputs(call, nullptr, venue, transfers);
  Allocation scratch = model.grid->swap_scratch({});

  const auto fold_stretch = [&](Index first, Index count, void* stretch_total) {
    Operands stretch{{}, nullptr, count, {}};
    for (std::size_t number = 0; number < call.inputs.size(); ++number) {
      const std::size_t cell_bytes = call.inputs[number].grid->storage().cell_bytes();
      stretch.inputs[number] =
          Patch::dense(all.inputs[number], {}, cell_bytes).address({first, 0, 0});
    }
    const auto lock = hold_split_inputs(call, venue, stretch);
    fold_cells(kernels, functor.functor(), stretch, venue, scratch, stretch_total);
    functor.throw_any_fault();
  };
  if (model.share) {
    model.share->fold(kernels, call.functor, is_commutative, fold_stretch, total);
  } else {
    fold_stretch(0, model.grid->shape().extent.volume(), total);
  }
  model.grid->swap_scratch(std::move(scratch));
}

}  // namespace

Report run_map(const CellwiseCall& call, const CellwiseKernels& kernels, const Operand& output) {
  const ProfileRange range("pskel map");
  const Point extent = shape_of(output).extent;
  Report report;
  together(output, [&] {
    report = report_of(admit_cells(call, kernels, output));
    if (extent.volume() == 0) return;
    const Stopwatch stopwatch;
    const Box cells = own_box(output);
    if (!cells.empty()) map_own_cells(call, kernels, *output.grid, cells, report);
    report.steps = report.fused_steps = 1;
    report.seconds = stopwatch.seconds();
    report.engine = "map";
  });
  complete(report, extent.volume());
  return report;
}

bool run_fold(const CellwiseCall& call, const FoldKernels& kernels, bool is_commutative,
              void* total) {
  const ProfileRange range("pskel reduction");
  const Operand& model = call.inputs.front();
  const bool has_cells = shape_of(model).extent.volume() > 0;
  together(model, [&] {
    const DeviceChoice choice = admit_cells(call, kernels.of_cells, model);
    log_parts(LogLevel::info, "reducing on ", to_string(choice.device),
              choice.note.empty() ? "" : ": ", choice.note);
    if (has_cells) fold_all_cells(call, kernels, choice.device, is_commutative, total);
  });
  return has_cells;
}

void refuse_empty_grid(const char* reduction) {
  throw ShapeError(text("an empty grid has no ", reduction));
}

}  // namespace pskel::detail
