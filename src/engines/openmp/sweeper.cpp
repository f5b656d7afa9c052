#include <cstring>
#include <utility>

#include "containers/index_check.hpp"
#include "engines/boxes.hpp"
#include "engines/openmp/worker.hpp"
#include "engines/recording.hpp"

namespace pskel::detail {

Sweeper::Sweeper(const Work& work, int vector_bits, const Pass& pass)
    : work_(work),
      kernel_(work.kernels.sweep_for(vector_bits)),
      audit_(work.kernels.audit_for != nullptr ? work.kernels.audit_for(vector_bits) : nullptr),
      domain_(pass.domain) {
  sweep_.extent = domain_.grid_extent;
  sweep_.pairs_rows = work.problem.rows_together > 1;
}

void Sweeper::sweep(const Box& cells, const Patch* inputs, const Patch& output, Moment moment) {
  if (cells.empty()) return;
  sweep_.moment = moment;
  const Box unrolled{domain_.origin + cells.begin, domain_.origin + cells.end};
  if (unrolled.within({{}, domain_.grid_extent}) == unrolled) {
    return sweep_one_period(cells, unrolled.begin, inputs, output);
  }

  // The functor must be told true positions, so cut the box wherever they wrap. Cutting a row
  // apart would break the order that the ring relies on, unless the rows go one at a time.
  const Point start = domain_.position(cells.begin);
  const bool cut_x = start.x + cells.size().x > domain_.grid_extent.x;
  const bool cut_y = start.y + cells.size().y > domain_.grid_extent.y;
  const auto piece_end = [&](int axis, Index begin, bool single) {
    const Index to_wrap = domain_.grid_extent[axis] - domain_.position(axis, begin);
    return smaller(cells.end[axis], begin + (single ? 1 : to_wrap));
  };
  Box piece;
  for (piece.begin.z = cells.begin.z; piece.begin.z < cells.end.z; piece.begin.z = piece.end.z) {
    piece.end.z = piece_end(2, piece.begin.z, cut_x || cut_y);
    for (piece.begin.y = cells.begin.y; piece.begin.y < cells.end.y; piece.begin.y = piece.end.y) {
      piece.end.y = piece_end(1, piece.begin.y, cut_x && (domain_.rank == 2 || !domain_.is_star));
      for (piece.begin.x = cells.begin.x; piece.begin.x < cells.end.x;
           piece.begin.x = piece.end.x) {
        piece.end.x = piece_end(0, piece.begin.x, false);
        sweep_one_period(piece, domain_.position(piece.begin), inputs, output);
      }
    }
  }
}

void Sweeper::sweep_one_period(const Box& cells, Point position, const Patch* inputs,
                               const Patch& output) {
  const std::vector<std::size_t>& layer_bytes = work_.problem.layer_bytes;
  for (std::size_t layer = 0; layer < layer_bytes.size(); ++layer) {
    // The kernel corrects each read for the seam, so this address must not be corrected too.
    const Patch straight{inputs[layer].cells, inputs[layer].origin, inputs[layer].strides};
    sweep_.inputs[layer] = straight.address(cells.begin, layer_bytes[layer]);
  }
  sweep_.seam = {inputs[0].origin.z + inputs[0].seam.plane - cells.begin.z, inputs[0].seam.lap};
  sweep_.input_strides = inputs[0].strides;
  sweep_.output = output.address(cells.begin, work_.kernels.result_bytes);
  sweep_.output_strides = output.strides;
  sweep_.first = position;
  sweep_.size = cells.size();

  const Index rows = sweep_.size.y * sweep_.size.z;
  Index rows_done = 0;
  if (audit_ == nullptr) {
    rows_done = kernel_(work_.rule.functor(), sweep_);
  } else if (call(audit_, Checking::audit) == rows) {
    rows_done = call(kernel_, Checking::done);
  }
  if (rows_done < rows) work_.kernels.sweep_with_care(work_.rule.functor(), sweep_, rows_done);
  if (sweep_.failure) std::rethrow_exception(std::exchange(sweep_.failure, nullptr));
}

Index Sweeper::call(SweepKernel kernel, Checking way) {
  const CheckingScope scope(way);
  return kernel(work_.rule.functor(), sweep_);
}

void keep_cells(const Box& cells, const Patch& from, const Patch& to, std::size_t cell_bytes) {
  const auto copy_rows = [&, from, to](auto bytes) {
    for_each_point(cells.with(0, cells.begin.x, cells.begin.x + 1), [&](Point start) {
      std::memcpy(to.address(start, cell_bytes), from.address(start, cell_bytes), bytes);
    });
  };
  // Beside a face of x a row is a cell or two, and a copy of known size needs no call.
  const std::size_t bytes = cells.size().x * cell_bytes;
  if (bytes == 4) return copy_rows(std::integral_constant<std::size_t, 4>{});
  if (bytes == 8) return copy_rows(std::integral_constant<std::size_t, 8>{});
  copy_rows(bytes);
}

void step_tile(const Work& work, Sweeper& sweeper, const Pass& pass, const Box& tile) {
  const Domain& domain = pass.domain;
  const std::size_t cell_bytes = work.problem.cell_bytes();
  const Patch output = dense_patch(pass.output, domain.extent);
  std::array<Patch, most_layers> inputs;
  for (std::size_t layer = 0; layer < work.problem.layer_bytes.size(); ++layer) {
    inputs[layer] = dense_patch(pass.inputs[layer], domain.extent);
  }

  // A plane at a time, so that the cells beside the faces are still in the cache.
  for (Index z = tile.begin.z; z < tile.end.z; ++z) {
    const Box plane = tile.with(2, z, z + 1);
    const Box updated = plane.within(domain.updated);
    const Box fast = pass.checked ? Box{} : updated.within(domain.inner);
    sweeper.sweep(fast, inputs.data(), output, pass.start);
    for_each_box_around(fast, updated, [&](const Box& rest) {
      work.kernels.step_cells(work.rule.functor(), pass, rest);
    });
    for_each_box_around(updated, plane,
                        [&](const Box& held) { keep_cells(held, inputs[0], output, cell_bytes); });
  }
  record(pass, 1, tile, output, cell_bytes);
}

}  // namespace pskel::detail
