#include "pskel/skeletons/scan_call.hpp"

#include <array>
#include <cstring>

#include "containers/binding.hpp"
#include "engines/scanning.hpp"
#include "execution/share.hpp"
#include "pskel/runtime/copy.hpp"
#include "pskel/runtime/error.hpp"
#include "runtime/stopwatch.hpp"
#include "runtime/text.hpp"
#include "skeletons/checks.hpp"

namespace pskel::detail {
namespace {

void check_lines(const char* name, const CellwiseCall& call, int axis, const Operand& output) {
  check_options(call.options);
  for (std::size_t number = 0; number < call.inputs.size(); ++number)
    check_alike("input", number + 1, call.inputs[number], output);
  const auto [rank, extent] = shape_of(output);
  const char letter = static_cast<char>('x' + axis);
  if (axis < 0 || axis >= rank)
    throw ShapeError(text("a grid of rank ", rank, " has no axis ", letter));
  const Box own = own_box(output);
  if (own.empty() || own.size()[axis] == extent[axis]) return;
  throw ShapeError(text(name, " needs whole lines, but the grid is cut along ", letter,
                        ": make it with Split{.", letter, " = 1}"));
}

// One call's memory and scans, on this process's cells, of which there must be some.
class LineRun {
 public:
  // Its scratch holds the first failure, the table, and a grid of `between_bytes` to a cell.
  LineRun(const CellwiseCall& call, int axis, const Operand& output, Device device,
          std::span<const std::byte> rows, std::size_t between_bytes)
      : output_(*output.grid),
        cells_(own_box(output)),
        transfers_(transfers_for(call.options)),
        venue_{device == Device::cuda ? Side::device : Side::host, threads_on(device, call.options),
               transfers_.stream, call.options.flush_denormals},
        functor_(call.functor, call.copy_functor, {venue_.side, transfers_, &output_}) {
    const Point size = cells_.size();
    scan_.length = size[axis];
    scan_.lines = size.volume() / scan_.length;
    scan_.stride = dense_strides(size).offset(Point{}.with(axis, 1));
    for (const Operand& input : call.inputs) {
      scan_.inputs[input_bytes_.size()] = input.grid->bring(venue_.side, transfers_);
      input_bytes_.push_back(input.grid->storage().cell_bytes());
      needs_spare_ |= input.grid.get() != &output_ && input.grid->overlaps(output_);
    }
    if (!rows.empty()) take_scratch(rows, between_bytes);
  }

  LineRun(const LineRun&) = delete;
  LineRun& operator=(const LineRun&) = delete;
  ~LineRun() {
    if (scratch_.bytes() > 0) output_.swap_scratch(std::move(scratch_));
  }

  static std::size_t scratch_bytes(std::size_t row_bytes, std::size_t grid_bytes) {
    return allocation_alignment + align_up(row_bytes, allocation_alignment) + grid_bytes;
  }

  void scan(const ScanKernels& kernels, Direction direction) {
    finish(std::array{from_inputs(kernels, direction, target())});
  }

  // No pivot can fail here, so each bundle of lines goes there and back while it is in the cache.
  void solve_shared(const TridiagonalKernels& kernels) {
    void* const values = target();
    finish(std::array{from_inputs(kernels.elimination, Direction::forward, values),
                      going_back(kernels, values, values)});
  }

  void eliminate(const TridiagonalKernels& kernels, int rank) {
    scan_lines(std::array{from_inputs(kernels.elimination, Direction::forward, between_)}, venue_);
    unsigned long long line = no_line;
    copy(CopyDirection::device_to_host, &line, scan_.first_failure, sizeof(line));
    if (line == no_line) return;
    const Point first =
        cells_.begin + unravel(scan_.first_cell(static_cast<Index>(line)), cells_.size());
    throw BreakdownError(text("the line that starts at ", to_string(first, rank), pivot_message));
  }

  void substitute(const TridiagonalKernels& kernels) {
    needs_spare_ = false;  // The inputs have been read.
    finish(std::array{going_back(kernels, between_, target())});
  }

  void describe(Report& report) const {
    report.threads =
        venue_.side == Side::host ? threads_for(cells_.size().volume(), venue_.threads) : 0;
    report.bytes_to_device = transfers_.bytes_to_device;
    report.bytes_to_host = transfers_.bytes_to_host;
  }

  static constexpr const char* pivot_message =
      " has a pivot that is zero, or NaN: its matrix is singular, or is not diagonally dominant";

 private:
  void copy(CopyDirection on_gpu, void* to, const void* from, std::size_t bytes) const {
    if (venue_.side == Side::device) return copy_bytes(on_gpu, to, from, bytes, venue_.stream);
    std::memcpy(to, from, bytes);
  }

  void take_scratch(std::span<const std::byte> rows, std::size_t between_bytes) {
    const std::size_t bytes = scratch_bytes(rows.size(), cells_.size().volume() * between_bytes);
    scratch_ = output_.swap_scratch({});
    if (scratch_.bytes() < bytes || scratch_.space() != space_of(venue_.side)) {
      scratch_ = {};
      scratch_ = Allocation(space_of(venue_.side), bytes);
    }
    auto* const memory = static_cast<std::byte*>(scratch_.data());
    scan_.first_failure = reinterpret_cast<unsigned long long*>(memory);
    scan_.rows = memory + allocation_alignment;
    between_ = memory + scratch_bytes(rows.size(), 0);
    if (between_bytes > 0) copy(CopyDirection::host_to_device, memory, &no_line, sizeof(no_line));
    copy(CopyDirection::host_to_device, memory + allocation_alignment, rows.data(), rows.size());
  }

  // A cell may be written over its own input, but not over that of another cell.
  void* target() {
    void* const spare = needs_spare_ ? output_.spare(venue_.side) : nullptr;
    void* const cells = output_.overwrite(venue_.side);
    return needs_spare_ ? spare : cells;
  }

  ScanJob from_inputs(const ScanKernels& kernels, Direction direction, void* to) const {
    ScanJob job{kernels, functor_.functor(), scan_, input_bytes_};
    job.scan.direction = direction;
    job.scan.output = to;
    return job;
  }

  ScanJob going_back(const TridiagonalKernels& kernels, const void* from, void* to) const {
    ScanJob job = from_inputs(kernels.substitution, Direction::backward, to);
    job.scan.inputs[0] = from;
    job.input_bytes = {kernels.elimination.result_bytes};
    return job;
  }

  void finish(std::span<const ScanJob> jobs) {
    const Grid::Writing writing(output_);
    scan_lines(jobs, venue_);
    if (venue_.side == Side::device) wait_for(venue_.stream);
    functor_.throw_any_fault();
    if (needs_spare_) output_.adopt_spare(venue_.side, transfers_);
    output_.settle(transfers_);
  }

  Grid& output_;
  Box cells_;
  Transfers transfers_;
  Venue venue_;
  Binding functor_;
  Scan scan_{};
  std::vector<std::size_t> input_bytes_;
  bool needs_spare_ = false;
  Allocation scratch_;
  void* between_ = nullptr;
};

Report choose_for_lines(const CellwiseCall& call, const ScanKernels& kernels, Grid& output,
                        std::size_t scratch_bytes) {
  GpuBytes bytes{scratch_bytes, smaller(scratch_bytes, output.scratch_gpu_bytes())};
  bytes.add(output);
  for (const Operand& input : call.inputs) {
    if (input.grid.get() != &output) bytes.add(*input.grid);
  }
  return report_of(
      choose_one_device(call.options, kernels.on_gpu != nullptr, call.handicaps, bytes));
}

// Does what every call does around its `work`, which fills in the Report's device.
Report take_lines(const char* name, const CellwiseCall& call, int axis, const Operand& output,
                  const std::function<Report()>& work) {
  const ProfileRange range("pskel scan");
  const Stopwatch stopwatch;
  const Index cells = shape_of(output).extent.volume();
  Report report;
  together(output, [&] {
    check_lines(name, call, axis, output);
    report = work();
  });
  if (cells > 0) report.steps = report.fused_steps = 1;
  report.seconds = stopwatch.seconds();
  report.engine = name;
  complete(report, cells);
  return report;
}

}  // namespace

Report run_scan(const CellwiseCall& call, const ScanKernels& kernels, Axis axis,
                Direction direction, const Operand& output) {
  const int along = static_cast<int>(axis);
  return take_lines("scan", call, along, output, [&] {
    Report report = choose_for_lines(call, kernels, *output.grid, 0);
    if (own_box(output).empty()) return report;
    LineRun run(call, along, output, report.device, {}, 0);
    run.scan(kernels, direction);
    run.describe(report);
    return report;
  });
}

Report run_tridiagonal(const CellwiseCall& call, const TridiagonalKernels& kernels, Axis axis,
                       const Operand& output) {
  const int along = static_cast<int>(axis);
  return take_lines("solve_tridiagonal", call, along, output, [&] {
    const Index length = shape_of(output).extent[along];
    const std::span rows = length > 0 ? kernels.make_rows(length) : std::span<const std::byte>();
    const bool is_shared = call.inputs.size() == 1;
    const std::size_t between_bytes = is_shared ? 0 : kernels.elimination.result_bytes;
    const Index cells = own_box(output).empty() ? 0 : own_box(output).size().volume();
    Report report = choose_for_lines(call, kernels.elimination, *output.grid,
                                     LineRun::scratch_bytes(rows.size(), cells * between_bytes));
    std::optional<LineRun> run;
    if (cells > 0) run.emplace(call, along, output, report.device, rows, between_bytes);
    if (run && !is_shared) run->eliminate(kernels, shape_of(output).rank);
    if (output.share) output.share->all_agree(true);  // None writes if another has thrown.
    if (!run) return report;
    is_shared ? run->solve_shared(kernels) : run->substitute(kernels);
    run->describe(report);
    return report;
  });
}

void check_coefficients(const char* name, Index count, Index length) {
  if (count == length) return;
  throw ShapeError(
      text("the list ", name, " has ", count, " numbers, but a line has ", length, " cells"));
}

void refuse_pivot(Index row) {
  throw BreakdownError(text("row ", row, " of every line", LineRun::pivot_message));
}

}  // namespace pskel::detail
